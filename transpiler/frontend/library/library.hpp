// The one table of standard library classes that do not import from their own definitions.
#pragma once

#include "frontend/clang_ast.hpp"

namespace inlay::frontend {

enum class LibraryClass : std::uint8_t {
  None,
  Span,  // std::span, std::initializer_list and inlay::SharedArray
  Vector,
  SmartPointer,
  Iterator,  // of a span or a vector
  Array,
  Stream,
  // On the host their elements lie apart.
  List,  // and a deque
  Sorted,
  Hashed,
  NodeIterator,  // of one of those, or of a vector<bool>
  BitReference,
  HostOnly,
  Function,
};

LibraryClass classify(const clang::CXXRecordDecl* record);
inline LibraryClass classify(clang::QualType type) { return classify(type->getAsCXXRecordDecl()); }
inline bool isSpanLike(LibraryClass kind) {
  return kind == LibraryClass::Span || kind == LibraryClass::Vector;
}

inline bool hasNodes(LibraryClass kind) { return kind >= LibraryClass::List && kind <= LibraryClass::Hashed; }

/// The class of builtins/inlay/vector.hpp.
bool isDeviceVector(const clang::CXXRecordDecl* record);
bool isSharedArray(const clang::CXXRecordDecl* record);

/// The number of elements that the one pointer in this member leads to, in terms of its class's members. Null
/// if unknown.
const char* knownExtent(const clang::FieldDecl* member);

/// As Field::alternative.
std::optional<unsigned> alternativeOf(const clang::FieldDecl* member);
/// It tells which alternative the union before it holds.
bool isDiscriminant(const clang::FieldDecl* member);

/// What users know this member of a library's class as, or null.
const char* publicNameOf(const clang::FieldDecl* member);

/// What a container holds or a smart pointer points to; for an iterator, the pointer that it becomes.
clang::QualType elementOf(clang::QualType type);

clang::QualType allocatorOf(const clang::CXXRecordDecl* vector);
/// Another may do more than allocate.
bool hasPlainAllocator(const clang::CXXRecordDecl* vector);

/// The name of a function or class without its scope; empty for an operator or a constructor.
inline llvm::StringRef simpleName(const clang::NamedDecl* decl) {
  return decl->getIdentifier() != nullptr ? decl->getName() : "";
}

/// For an anonymous union that only gives one number several names, such as GLM's x and r, its first member.
const clang::FieldDecl* aliasedNumber(const clang::RecordDecl* record);

/// Copying or moving an object of this type only copies its members, as they are on the device.
bool copiesTrivially(clang::QualType type);

/// An array or a container of the library's or of Eigen's, which has no state but its elements.
bool isScratchSpace(clang::QualType type);

/// A stream of the standard library that cannot be read from.
bool isOutputStream(const clang::CXXRecordDecl* record);

/// A check of libstdc++'s debug mode, which needs to know the container that each iterator is from.
bool isDebugCheck(const clang::Stmt* statement, const clang::ASTContext& context);

}  // namespace inlay::frontend
