// Errors for what only the host has, each with the advice that suits it.
#pragma once

#include "frontend/import/importer.hpp"

namespace inlay::frontend {

/// The position of the FILE, if the function is one of the C library's that print to it.
std::optional<unsigned> fileParameterOf(const clang::FunctionDecl* function);

/// `name` is quoted. `ignorable` is what `ignore` must list to leave the output out.
Diagnostic lackOfOutput(const std::string& name, const std::string& ignorable);

Diagnostic lackOfStream(const std::string& ignorable, bool isOutput);

/// Whether it gets at what stands for `...`.
bool readsRest(const clang::Stmt* body);

Diagnostic lackOfRest(Importer& importer, const Function& function, bool hasBody);

/// Direct calls of what is ignored are left out, so its body is only asked for by a virtual call or a
/// pointer.
std::optional<Diagnostic> reachedThoughIgnored(Importer& importer, const clang::FunctionDecl* decl);

Diagnostic missingBody(const Function& function, const clang::FunctionDecl* decl, bool isLibrary);

}  // namespace inlay::frontend
