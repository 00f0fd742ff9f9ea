#include "frontend/import/write_access.hpp"

#include "frontend/clang_versions.hpp"
#include "frontend/library/library.hpp"
#include "frontend/macros.hpp"

namespace inlay::frontend {

std::vector<clang::QualType> typeArgumentsOf(const clang::CXXRecordDecl* record) {
  std::vector<clang::QualType> types;
  const auto* instance = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(record);
  if (instance == nullptr) return types;
  for (const clang::TemplateArgument& argument : instance->getTemplateArgs().asArray()) {
    const bool isPack = argument.getKind() == clang::TemplateArgument::Pack;
    for (const clang::TemplateArgument& each : isPack ? argument.pack_elements() : llvm::ArrayRef(argument)) {
      if (each.getKind() == clang::TemplateArgument::Type) types.push_back(each.getAsType());
    }
  }
  return types;
}

bool mayHoldPointers(clang::QualType type) {
  const LibraryClass kind = classify(type);
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (kind == LibraryClass::Vector || hasNodes(kind)) {
    return llvm::any_of(typeArgumentsOf(record), [](clang::QualType element) {
      return element->isPointerType() ||
             llvm::is_contained({LibraryClass::SmartPointer, LibraryClass::Span}, classify(element));
    });
  }
  // A lambda's body is examined where the lambda is passed.
  return !type->isArithmeticType() && !type->isEnumeralType() && !type->isFunctionPointerType() &&
         (record == nullptr || (!record->isLambda() && simpleName(record) != "basic_string"));
}

bool allowsWriting(clang::QualType parameter) {
  const clang::QualType value = parameter.getNonReferenceType();
  if (classify(value) == LibraryClass::Span) return !elementOf(value).isConstQualified();
  return classify(value) == LibraryClass::Function ||
         ((parameter->isPointerType() || parameter->isLValueReferenceType()) &&
          !parameter->getPointeeType().isConstQualified());
}

bool holdsWriteAccess(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || classify(record) == LibraryClass::Span) return allowsWriting(type);
  const LibraryClass kind = classify(record);
  if (kind == LibraryClass::SmartPointer) return !elementOf(tagType(record)).isConstQualified();
  if (kind == LibraryClass::Vector || hasNodes(kind)) return mayHoldPointers(tagType(record));
  // A function's target is examined where it is passed.
  if (!mayHoldPointers(type) || kind == LibraryClass::Function || !record->hasDefinition()) return false;
  const auto holds = [](const auto& part) { return holdsWriteAccess(part.getType()); };
  return llvm::any_of(llvm::make_pointee_range(record->fields()), holds) ||
         llvm::any_of(record->bases(), holds);
}

bool isOfToolchain(const clang::Decl& decl) {
  const clang::SourceManager& sources = decl.getASTContext().getSourceManager();
  return decl.getLocation().isInvalid() || isToolchainHeader(sources, sources.getFileLoc(decl.getLocation()));
}

bool isAccessor(const clang::CXXMethodDecl& method) {
  return llvm::any_of(method.getParent()->lookup(method.getDeclName()), [&](const clang::NamedDecl* decl) {
    const auto* twin = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(decl->getAsFunction());
    return twin != nullptr && twin->isConst() && twin->getNumParams() == method.getNumParams() &&
           !twin->getReturnType()->isVoidType();
  });
}

bool mayLetWrite(clang::QualType parameter) {
  const clang::CXXRecordDecl* record =
      parameter.getNonReferenceType()->getPointeeOrArrayElementType()->getAsCXXRecordDecl();
  if (allowsWriting(parameter) || record == nullptr || !record->hasDefinition())
    return allowsWriting(parameter);
  return holdsWriteAccess(tagType(record)) ||
         (!isOfToolchain(*record) && (record->isPolymorphic() || record->hasMutableFields()));
}

bool isWritingCallable(clang::QualType type, llvm::function_ref<bool(clang::QualType)> servesHost) {
  const auto takesWritable = [&](const clang::QualType function) {
    return llvm::any_of(function->castAs<clang::FunctionProtoType>()->param_types(),
                        [&](clang::QualType parameter) {
                          return (parameter->isDependentType() || mayLetWrite(parameter)) &&
                                 !servesHost(parameter->getPointeeType());
                        });
  };
  if (type->isMemberFunctionPointerType())
    return !type->getPointeeType()->castAs<clang::FunctionProtoType>()->isConst();
  if (type->isFunctionPointerType()) return takesWritable(type->getPointeeType());
  if (type->isFunctionType()) return takesWritable(type);
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition()) return false;
  const clang::DeclarationName call =
      record->getASTContext().DeclarationNames.getCXXOperatorName(clang::OO_Call);
  const auto writes = [&](const clang::NamedDecl* found) {
    return found->getAsFunction() == nullptr || takesWritable(found->getAsFunction()->getType());
  };
  return llvm::any_of(record->lookup(call), writes) || llvm::any_of(record->bases(), [&](const auto& base) {
           return isWritingCallable(base.getType(), servesHost);
         });
}

}  // namespace inlay::frontend
