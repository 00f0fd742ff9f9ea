// What a call that `ignore` leaves out would have done to its caller's data.
#pragma once

#include "frontend/import/importer.hpp"

namespace inlay::frontend {

/// Of the compiler, or of the C or C++ library. Another library may keep state behind `const`.
bool isOfToolchain(const clang::Decl& decl);

/// A library's member function that only hands out a part, as its const twin does.
bool isAccessor(const clang::CXXMethodDecl& method);

/// The first argument of a call, a construction or an aggregate that it may write, then or later, or that is
/// a lambda which writes what it captures. The object of a member function does not count, nor does what
/// `servesHost`.
const clang::Expr* writtenArgument(Importer& importer, const clang::Expr* use,
                                   llvm::function_ref<bool(const clang::Expr*)> servesHost);

}  // namespace inlay::frontend
