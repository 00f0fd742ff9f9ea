// What types and declarations say about who may write, where no body is examined.
#pragma once

#include <vector>

#include "frontend/clang_ast.hpp"

namespace inlay::frontend {

/// The types among the template arguments of a class, which may be null.
std::vector<clang::QualType> typeArgumentsOf(const clang::CXXRecordDecl* record);

/// Whether a copy of such a value may lead to the same data.
bool mayHoldPointers(clang::QualType type);

/// Whether a parameter of this type is declared so as to write what it is given.
bool allowsWriting(clang::QualType parameter);

/// The same of a value, or of any part of it.
bool holdsWriteAccess(clang::QualType type);

/// Whether an unknown body could write what such a parameter is given, with no cast.
bool mayLetWrite(clang::QualType parameter);

/// Whether a value of this type can be called so that it writes what it is then given.
bool isWritingCallable(clang::QualType type, llvm::function_ref<bool(clang::QualType)> servesHost);

/// Of the compiler, or of the C or C++ library. Another library may keep state behind `const`.
bool isOfToolchain(const clang::Decl& decl);

/// A library's member function that only hands out a part, as its const twin does.
bool isAccessor(const clang::CXXMethodDecl& method);

}  // namespace inlay::frontend
