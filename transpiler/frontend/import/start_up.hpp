#pragma once

#include "frontend/index.hpp"

namespace inlay::frontend {

/// The value that a small constant gets when the program starts, if only the word `constexpr` is missing from
/// the functions that compute it.
bool evaluateAtStartUp(const clang::VarDecl& constant, clang::APValue& value);

/// Whether the source writes `&constant`.
bool takesAddress(const Index& index, const clang::VarDecl* constant);

}  // namespace inlay::frontend
