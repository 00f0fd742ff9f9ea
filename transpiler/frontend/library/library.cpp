#include "frontend/library/library.hpp"

#include <map>
#include <string_view>

#include "frontend/index.hpp"

namespace inlay::frontend {

LibraryClass classify(const clang::CXXRecordDecl* record) {
  using enum LibraryClass;
  static const std::map<std::string_view, LibraryClass> kStandard = {{"span", Span},
                                                                     {"initializer_list", Span},
                                                                     {"vector", Vector},
                                                                     {"array", Array},
                                                                     {"unique_ptr", SmartPointer},
                                                                     {"shared_ptr", SmartPointer},
                                                                     {"__shared_ptr", SmartPointer},
                                                                     {"__shared_ptr_access", SmartPointer},
                                                                     {"__wrap_iter", Iterator},
                                                                     {"function", Function},
                                                                     {"ios_base", Stream},
                                                                     {"basic_ios", Stream},
                                                                     {"basic_ostream", Stream},
                                                                     {"basic_istream", Stream},
                                                                     {"basic_iostream", Stream},
                                                                     {"basic_ofstream", Stream},
                                                                     {"basic_ifstream", Stream},
                                                                     {"basic_fstream", Stream},
                                                                     {"basic_ostringstream", Stream},
                                                                     {"basic_istringstream", Stream},
                                                                     {"basic_stringstream", Stream},
                                                                     {"basic_string", Allocating},
                                                                     {"map", Allocating},
                                                                     {"multimap", Allocating},
                                                                     {"set", Allocating},
                                                                     {"multiset", Allocating},
                                                                     {"unordered_map", Allocating},
                                                                     {"unordered_multimap", Allocating},
                                                                     {"unordered_set", Allocating},
                                                                     {"unordered_multiset", Allocating},
                                                                     {"deque", Allocating},
                                                                     {"list", Allocating},
                                                                     {"forward_list", Allocating},
                                                                     {"valarray", Allocating},
                                                                     {"any", Allocating},
                                                                     {"weak_ptr", Allocating}};
  if (record == nullptr || record->getIdentifier() == nullptr) return None;
  const auto* scope = llvm::dyn_cast<clang::NamespaceDecl>(record->getDeclContext());
  if (scope == nullptr) return None;
  if (scope->getName() == "boost") return record->getName() == "shared_ptr" ? SmartPointer : None;
  if (scope->getName() == "__gnu_cxx") return record->getName() == "__normal_iterator" ? Iterator : None;
  if (scope->getName() == "builtins" &&
      record->getQualifiedNameAsString().starts_with("inlay::builtins::Span"))
    return Span;
  if (isDeviceVector(record)) return Vector;
  if (isSharedArray(record)) return Span;
  const auto found = record->isInStdNamespace() ? kStandard.find(record->getName()) : kStandard.end();
  if (found == kStandard.end()) return None;

  const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
  if (found->second != Vector && found->second != Iterator) return found->second;
  if (instance == nullptr) return None;
  const bool packsBits =
      found->second == Vector && instance->getTemplateArgs()[0].getAsType()->isBooleanType();
  return packsBits ? Allocating : found->second;
}

bool isDeviceVector(const clang::CXXRecordDecl* record) {
  return record != nullptr && simpleName(record) == "Vector" && isInlays(record);
}

bool isSharedArray(const clang::CXXRecordDecl* record) {
  return record != nullptr && simpleName(record) == "SharedArray" && isInlays(record);
}

const char* knownExtent(const clang::CXXRecordDecl* record) {
  const llvm::StringRef name = simpleName(record);
  if (record->isInStdNamespace()) return name == "basic_string_view" ? "size()" : nullptr;
  const auto* scope = llvm::dyn_cast<clang::NamespaceDecl>(record->getDeclContext());
  if (scope == nullptr || scope->getName() != "Eigen") return nullptr;
  if (name == "DenseStorage") return "rows() * cols()";
  return name == "MapBase"
             ? "rows() * cols() == 0 ? 0 : (rows() - 1) * rowStride() + (cols() - 1) * colStride() + 1"
             : nullptr;
}

clang::QualType elementOf(clang::QualType type) {
  const auto* instance = llvm::cast<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  const clang::QualType argument = instance->getTemplateArgs()[0].getAsType();
  if (instance->getName() == "initializer_list") return argument.withConst();
  if (classify(instance) == LibraryClass::SmartPointer && argument->isArrayType()) {
    return instance->getASTContext().getAsArrayType(argument)->getElementType();
  }
  return argument;
}

const clang::FieldDecl* aliasedNumber(const clang::RecordDecl* record) {
  if (record == nullptr || !record->isUnion() || !record->isAnonymousStructOrUnion() || record->field_empty())
    return nullptr;
  const clang::FieldDecl* first = *record->field_begin();
  const auto isAlias = [&](const clang::FieldDecl* field) {
    return isSameType(field->getType(), first->getType()) && !field->isBitField() && !field->hasAttrs() &&
           !field->isMutable();
  };
  const bool isNumber = first->getType()->isBuiltinType() && !first->getType().hasQualifiers() &&
                        !first->getType()->isSpecificBuiltinType(clang::BuiltinType::LongDouble);
  return isNumber && !record->hasAttr<clang::AlignedAttr>() && llvm::all_of(record->fields(), isAlias)
             ? first
             : nullptr;
}

bool copiesTrivially(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition()) return true;
  record = record->getDefinition();
  if (!record->hasNonTrivialCopyConstructor() && !record->hasNonTrivialMoveConstructor()) return true;
  // What is left to excuse is a vtable pointer, which the device's objects lack.
  const auto isWritten = [](const clang::CXXConstructorDecl* constructor) {
    return constructor->isCopyOrMoveConstructor() && constructor->isUserProvided();
  };
  const clang::ASTContext& context = record->getASTContext();
  const auto isEmptyInterface = [&](const clang::CXXBaseSpecifier& base) {
    return context.isNearlyEmpty(base.getType()->getAsCXXRecordDecl());
  };
  return classify(record) == LibraryClass::None && llvm::none_of(record->ctors(), isWritten) &&
         llvm::all_of(record->vbases(), isEmptyInterface) &&
         llvm::all_of(record->bases(), [](const auto& base) { return copiesTrivially(base.getType()); }) &&
         llvm::all_of(record->fields(), [](const auto* field) { return copiesTrivially(field->getType()); });
}

}  // namespace inlay::frontend
