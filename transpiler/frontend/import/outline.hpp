// Makes statements the body of a closure, as if the user had written a lambda.
#pragma once

#include "frontend/import/importer.hpp"

namespace inlay::frontend {

class Outline {
 public:
  Outline(Importer& importer, llvm::ArrayRef<clang::QualType> parameters, Location location);

  /// For the templates of builtins/ that call it.
  [[nodiscard]] clang::QualType type() const { return type_; }
  [[nodiscard]] Function& function() const { return *function_; }
  [[nodiscard]] Variable* parameter(std::size_t position) const {
    return function_->parameters[position + 1];
  }

  /// Returns the closure, which captures by reference each variable that `body` uses and does not declare.
  Expr* close(Block body);

 private:
  Program& program_;
  clang::QualType type_;
  Function* function_;
};

}  // namespace inlay::frontend
