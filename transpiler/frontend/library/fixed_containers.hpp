// Local vectors and unique_ptrs to arrays that are made with a constant size. If no device code changes or
// moves one of their type, their elements are a local array.
#pragma once

#include "frontend/clang_ast.hpp"

namespace inlay::frontend {

struct FixedContainer {
  std::size_t count = 0;
  llvm::ArrayRef<const clang::Expr*> values = {};  // none for zeros, one for all, or one for each
};

std::optional<FixedContainer> asFixedContainer(const clang::VarDecl* decl);

}  // namespace inlay::frontend
