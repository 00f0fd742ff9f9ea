#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "frontend/unit.hpp"

namespace inlay::frontend {

/// What one source defines outside the standard library.
struct Index {
  std::vector<const clang::FunctionDecl*> functions;   // every declaration, instantiations too
  std::vector<const clang::FunctionDecl*> templates;   // the patterns
  std::vector<const clang::FunctionDecl*> algorithms;  // the entry points behind its calls of map and reduce
  std::vector<const clang::CXXRecordDecl*> classes;
  std::vector<const clang::VarDecl*> globals;
  std::vector<const clang::NamedDecl*> otherNames;  // aliases, enums, their constants and class templates
  std::multimap<std::string, const clang::NamedDecl*> byName;
  mutable std::optional<std::set<const clang::FieldDecl*>> writtenFromOutside;  // once asked for
};

Index buildIndex(const Unit& unit);

/// Whether `code`, which may be null, or anything in it passes the test.
bool anyPart(const clang::Stmt* code, llvm::function_ref<bool(const clang::Stmt*)> test);

/// Also through a lambda's captures.
bool mentionsThis(const clang::Stmt* code);

/// Visits each body, initialiser and default argument.
void forEachCode(const Index& index, llvm::function_ref<void(const clang::Stmt*)> visit);

/// Whether this code does more with `variable` than read it.
bool mayWrite(const clang::Stmt* code, const clang::ValueDecl* variable);

/// Whether any code in the source does more with `variable` than read it.
bool mayWrite(const Index& index, const clang::VarDecl* variable);

/// The text after `prefix` in one of the declaration's inlay annotations.
struct Annotation {
  std::string text;
  clang::SourceLocation location;
  std::vector<Int> numbers;
};
std::vector<Annotation> annotations(const clang::Decl* decl, llvm::StringRef prefix);

inline bool isAnnotated(const clang::Decl* decl, llvm::StringRef prefix) {
  return !annotations(decl, prefix).empty();
}

/// It has the attribute and, if it comes from a template, is used.
bool isMarkedEntry(const clang::FunctionDecl* decl);

/// It has an attribute that makes it an intrinsic function or constant.
bool isIntrinsicDeclaration(const clang::Decl* decl);

/// Declared in the namespace `inlay`, at any depth.
bool isInlays(const clang::Decl* decl);

}  // namespace inlay::frontend
