#pragma once

#include <map>
#include <optional>
#include <vector>

#include "frontend/unit.hpp"

namespace inlay::frontend {

/// What one source defines outside the standard library.
struct Index {
  std::vector<const clang::FunctionDecl*> functions;  // every declaration, instantiations too
  std::vector<const clang::FunctionDecl*> templates;  // the patterns
  std::vector<const clang::CXXRecordDecl*> classes;
  std::vector<const clang::VarDecl*> globals;
  std::multimap<std::string, const clang::NamedDecl*> byName;
};

Index buildIndex(const Unit& unit);

/// Whether any code in the source does more with `variable` than read it.
bool mayWrite(const Index& index, const clang::VarDecl* variable);

/// The text after `prefix` in one of the declaration's inlay annotations.
struct Annotation {
  std::string text;
  clang::SourceLocation location;
};
std::vector<Annotation> annotations(const clang::Decl* decl, llvm::StringRef prefix);

}  // namespace inlay::frontend
