// What a member function stores in its object's members.
#pragma once

#include "frontend/index.hpp"

namespace inlay::frontend {

/// Without parentheses, casts, braces, and a constructor that only wraps it.
const clang::Expr* bareValue(const clang::Expr* value);

/// Whether one of the casts that bareValue drops may change a count.
bool mayNarrow(const clang::Expr* value, const clang::ASTContext& context);

/// The member of `this` that it names, or null.
const clang::ValueDecl* ownMember(const clang::Expr* place);

/// The data members that may be written from outside their class, or without being named as an object's.
const std::set<const clang::FieldDecl*>& writtenFromOutside(const Index& index);

struct Store {
  const clang::ValueDecl* member;
  const clang::Expr* value;  // bare
  unsigned run;              // of statements that take effect together or not at all
  bool followsCall;          // of another member function
  bool isNarrowed;
};

struct Stores {
  explicit Stores(const clang::FunctionDecl& function);

  /// Null if there is none.
  [[nodiscard]] const Store* lastTo(llvm::StringRef member) const;
  /// In another way than by one of `all`.
  [[nodiscard]] bool mayChange(const clang::ValueDecl* variable) const;

  std::vector<Store> all;                // initialisers, and statements that assign, reset or swap, in order
  std::vector<const clang::Stmt*> rest;  // of the code, with the values of those

 private:
  void add(const clang::Stmt* code);
  void addStore(const clang::ValueDecl* member, const clang::Expr* value, bool followsCall);

  bool isConstructor_;
  unsigned run_ = 0;
  unsigned runs_ = 0;
  bool hasCalled_ = false;
};

}  // namespace inlay::frontend
