#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

#include "frontend/index.hpp"

namespace inlay::frontend {

/// The lambdas and functions that one source passes round.
struct Survey {
  llvm::MapVector<const clang::CXXRecordDecl*, const clang::LambdaExpr*> lambdas;
  llvm::DenseSet<const clang::CXXRecordDecl*> operations;  // those written as the argument of map or reduce
  llvm::DenseMap<const clang::Type*, clang::SourceLocation>
      algorithmCalls;  // the first for each operation's type
  llvm::SetVector<const clang::FunctionDecl*> addressTaken;
};

Survey takeSurvey(const Index& index);

}  // namespace inlay::frontend
