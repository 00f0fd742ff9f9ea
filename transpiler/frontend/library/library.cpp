#include "frontend/library/library.hpp"

#include <map>
#include <set>
#include <string_view>

#include "frontend/index.hpp"

namespace inlay::frontend {

bool isOutputStream(const clang::CXXRecordDecl* record) {
  return classify(record) == LibraryClass::Stream && simpleName(record).starts_with("basic_o");
}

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
                                                                     {"map", Sorted},
                                                                     {"multimap", Sorted},
                                                                     {"set", Sorted},
                                                                     {"multiset", Sorted},
                                                                     {"unordered_map", Hashed},
                                                                     {"unordered_multimap", Hashed},
                                                                     {"unordered_set", Hashed},
                                                                     {"unordered_multiset", Hashed},
                                                                     {"deque", List},
                                                                     {"list", List},
                                                                     {"forward_list", List},
                                                                     {"_Bit_reference", BitReference},
                                                                     {"any", HostOnly},
                                                                     {"weak_ptr", HostOnly}};
  static const std::set<std::string_view> kNodeIterators = {
      "_Rb_tree_iterator",    "_Rb_tree_const_iterator", "_List_iterator",
      "_List_const_iterator", "_Fwd_list_iterator",      "_Fwd_list_const_iterator",
      "_Deque_iterator",      "_Node_iterator",          "_Node_const_iterator",
      "_Node_iterator_base",  "_Bit_iterator",           "_Bit_const_iterator",
      "_Bit_iterator_base",   "_Safe_iterator"};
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
  if (kNodeIterators.contains(record->getName())) return NodeIterator;
  // Debug mode derives its containers from the plain ones, which it moves to that namespace.
  const bool isStandard = record->isInStdNamespace() || scope->getName() == "__cxx1998";
  const auto found = isStandard ? kStandard.find(record->getName()) : kStandard.end();
  const bool isPattern = record->getDescribedClassTemplate() != nullptr;
  return found == kStandard.end() || (isPattern && (found->second == Vector || found->second == Iterator))
             ? None
             : found->second;
}

bool isDeviceVector(const clang::CXXRecordDecl* record) {
  return record != nullptr && simpleName(record) == "Vector" && isInlays(record);
}

bool isScratchSpace(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr) return type->isArrayType();
  return classify(record) == LibraryClass::Vector || classify(record) == LibraryClass::Array ||
         llvm::is_contained({"std::valarray", "Eigen::Matrix", "Eigen::Array"},
                            record->getQualifiedNameAsString());
}

bool isDebugCheck(const clang::Stmt* statement, const clang::ASTContext& context) {
  const clang::SourceLocation start = statement->getBeginLoc();
  return start.isMacroID() &&
         clang::Lexer::getImmediateMacroName(start, context.getSourceManager(), context.getLangOpts())
             .starts_with("_GLIBCXX_DEBUG_VERIFY");
}

bool isSharedArray(const clang::CXXRecordDecl* record) {
  return record != nullptr && simpleName(record) == "SharedArray" && isInlays(record);
}

const char* knownExtent(const clang::FieldDecl* member) {
  const clang::RecordDecl* record = member->getParent();
  const llvm::StringRef name = simpleName(record);
  if (name == "basic_string" && simpleName(member) == "_M_dataplus") return "size() + 1";
  if (!member->getType()->isPointerType()) return nullptr;
  if (record->isInStdNamespace())
    return name == "basic_string_view" || name == "valarray" ? "size()" : nullptr;
  const auto* scope = llvm::dyn_cast<clang::NamespaceDecl>(record->getDeclContext());
  if (scope == nullptr || scope->getName() != "Eigen") return nullptr;
  if (name == "DenseStorage") return "rows() * cols()";
  return name == "MapBase"
             ? "rows() * cols() == 0 ? 0 : (rows() - 1) * rowStride() + (cols() - 1) * colStride() + 1"
             : nullptr;
}

std::optional<unsigned> alternativeOf(const clang::FieldDecl* member) {
  const clang::RecordDecl* record = member->getParent();
  const auto* owner = llvm::dyn_cast<clang::NamedDecl>(record->getDeclContext());
  const llvm::StringRef name = simpleName(member);
  if (simpleName(record) == "_Variadic_union") {
    const auto& alternatives = llvm::cast<clang::ClassTemplateSpecializationDecl>(record)->getTemplateArgs();
    return name == "_M_first" ? alternatives.asArray().back().pack_size() : 0;
  }
  if (owner == nullptr || !record->isUnion()) return std::nullopt;
  if (simpleName(owner) == "_Optional_payload_base" && name == "_M_value") return 1;
  return simpleName(owner) == "_Uninitialized" && name == "_M_storage" ? std::optional(0) : std::nullopt;
}

bool isDiscriminant(const clang::FieldDecl* member) {
  const llvm::StringRef owner = simpleName(member->getParent());
  return (owner == "_Variant_storage" && simpleName(member) == "_M_index") ||
         (owner == "_Optional_payload_base" && simpleName(member) == "_M_engaged");
}

const char* publicNameOf(const clang::FieldDecl* member) {
  const llvm::StringRef owner = simpleName(member->getParent());
  if (owner == "_Variant_storage" && !isDiscriminant(member)) return "as";
  if (owner == "_Head_base" && member->getParent()->isInStdNamespace()) {  // of a tuple
    constexpr std::array kOrdinals = {"first", "second",  "third",  "fourth", "fifth",
                                      "sixth", "seventh", "eighth", "ninth",  "tenth"};
    const auto& arguments =
        llvm::cast<clang::ClassTemplateSpecializationDecl>(member->getParent())->getTemplateArgs();
    const std::size_t position = arguments[0].getAsIntegral().getZExtValue();
    return position < kOrdinals.size() ? kOrdinals.at(position) : "item";
  }
  if (owner != "_Optional_payload_base") return nullptr;
  return isDiscriminant(member) ? "has_value" : "value";
}

clang::QualType elementOf(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  const clang::ASTContext& context = record->getASTContext();
  const LibraryClass kind = classify(record);
  const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
  const clang::QualType argument =
      instance != nullptr ? instance->getTemplateArgs()[0].getAsType() : context.BoolTy;
  // Under _GLIBCXX_DEBUG, that is round each container's own.
  if (record->getName() == "_Safe_iterator")
    return argument->isPointerType() ? argument : elementOf(argument);
  if (kind == LibraryClass::NodeIterator || kind == LibraryClass::BitReference) {
    const bool isConst = record->getName().contains("const") || record->getName().ends_with("base") ||
                         (record->getName() == "_Deque_iterator" &&
                          instance->getTemplateArgs()[2].getAsType()->getPointeeType().isConstQualified());
    return context.getPointerType(isConst ? argument.withConst() : argument);
  }
  if (hasNodes(kind))
    return elementOf(instance->getTemplateArgs().asArray().back().getAsType());  // the allocator's
  if (instance->getName() == "initializer_list") return argument.withConst();
  if (classify(instance) == LibraryClass::SmartPointer && argument->isArrayType()) {
    return instance->getASTContext().getAsArrayType(argument)->getElementType();
  }
  return argument;
}

clang::QualType allocatorOf(const clang::CXXRecordDecl* vector) {
  return llvm::cast<clang::ClassTemplateSpecializationDecl>(vector)
      ->getTemplateArgs()
      .asArray()
      .back()
      .getAsType();
}

bool hasPlainAllocator(const clang::CXXRecordDecl* vector) {
  const clang::CXXRecordDecl* allocator = allocatorOf(vector)->getAsCXXRecordDecl();
  return simpleName(allocator) == "aligned_allocator" ||
         (allocator->isInStdNamespace() && simpleName(allocator) == "allocator");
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
