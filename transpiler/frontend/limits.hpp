// The limits that are checked on Clang's side. Each `check` throws LimitError.
#pragma once

#include "frontend/unit.hpp"

namespace clang {
class Parser;
}

namespace inlay::frontend {

/// Of the statements and expressions in a function.
void checkNesting(Unit& unit, const clang::FunctionDecl& definition);

/// With aliases, a short text can name a type whose full name doubles at each level.
void checkNameLength(Unit& unit, const clang::Decl* decl);

/// Clang cannot be interrupted, so past a limit this has it report an error, and ends the process with
/// status 1. A preprocessor has one watcher, so this passes each token on to `watch`.
void limitParsing(clang::Parser& parser, std::function<void(const clang::Token&)> watch);

}  // namespace inlay::frontend
