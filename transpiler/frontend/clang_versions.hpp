// All that differs between Clang 19 and Clang 22. scripts/check-clang19 tests the older one.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Stmt.h>
#include <clang/Basic/Version.h>

#if CLANG_VERSION_MAJOR >= 22
#include <clang/Driver/CreateInvocationFromArgs.h>
#else
#include <clang/Frontend/Utils.h>
#endif

#include <memory>
#include <string>
#include <utility>

namespace inlay::frontend {

// The functions that take a CompilerInstance are templates, so that only their caller includes its header.
#if CLANG_VERSION_MAJOR >= 22

inline clang::CanQualType tagType(const clang::TagDecl* decl) {
  return decl->getASTContext().getCanonicalTagType(decl);
}

inline clang::QualType memberPointerType(const clang::ValueDecl* member, const clang::CXXRecordDecl* owner) {
  return member->getASTContext().getMemberPointerType(member->getType(), std::nullopt, owner);
}

inline unsigned bitWidthOf(const clang::FieldDecl* field) { return field->getBitWidthValue(); }
inline std::string textOf(const clang::GCCAsmStmt* assembly) { return assembly->getAsmString(); }
inline auto bindingsOf(const clang::DecompositionDecl* parts) { return parts->flat_bindings(); }

template <class Instance>
std::unique_ptr<Instance> makeCompiler(std::shared_ptr<clang::CompilerInvocation> invocation,
                                       llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
  auto instance = std::make_unique<Instance>(std::move(invocation));
  instance->createVirtualFileSystem(std::move(files));
  instance->createDiagnostics();
  return instance;
}

template <class Printer>
std::unique_ptr<Printer> makePrinter(llvm::raw_ostream& out, clang::DiagnosticOptions& options) {
  return std::make_unique<Printer>(out, options);
}

#else

inline clang::CanQualType tagType(const clang::TagDecl* decl) {
  return decl->getASTContext().getCanonicalType(decl->getASTContext().getTagDeclType(decl));
}

inline clang::QualType memberPointerType(const clang::ValueDecl* member, const clang::CXXRecordDecl* owner) {
  return member->getASTContext().getMemberPointerType(member->getType(), tagType(owner).getTypePtr());
}

inline unsigned bitWidthOf(const clang::FieldDecl* field) {
  return field->getBitWidthValue(field->getASTContext());
}
inline std::string textOf(const clang::GCCAsmStmt* assembly) {
  return assembly->getAsmString()->getString().str();
}
inline auto bindingsOf(const clang::DecompositionDecl* parts) { return parts->bindings(); }

template <class Instance>
std::unique_ptr<Instance> makeCompiler(std::shared_ptr<clang::CompilerInvocation> invocation,
                                       llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
  auto instance = std::make_unique<Instance>();
  instance->setInvocation(std::move(invocation));
  instance->createDiagnostics();
  instance->createFileManager(std::move(files));
  return instance;
}

template <class Printer>
std::unique_ptr<Printer> makePrinter(llvm::raw_ostream& out, clang::DiagnosticOptions& options) {
  return std::make_unique<Printer>(out, &options);
}

#endif

// Clang 22 has these three, and 19 does not.

inline bool isSameType(clang::QualType one, clang::QualType other) {
  return one.getCanonicalType() == other.getCanonicalType();
}

inline bool isSameUnqualifiedType(clang::QualType one, clang::QualType other) {
  return one.getCanonicalType().getTypePtr() == other.getCanonicalType().getTypePtr();
}

template <class Element>
Element takeFirst(llvm::ArrayRef<Element>& list) {
  return std::exchange(list, list.drop_front()).front();
}

}  // namespace inlay::frontend
