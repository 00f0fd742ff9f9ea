// What a call that `ignore` leaves out would have done to its caller's data.
#pragma once

#include "frontend/import/importer.hpp"

namespace inlay::frontend {

/// The first operand of a call, a construction, an aggregate or an assignment that it may write, then or
/// later, or that is a lambda which writes what it captures. What `servesHost` does not count. Nor does the
/// object of a member function, unless an argument is a function that may be run on it.
const clang::Expr* writtenArgument(Importer& importer, const clang::Expr* use,
                                   llvm::function_ref<bool(const clang::Expr*)> servesHost);

}  // namespace inlay::frontend
