#include "frontend/host/host.hpp"

#include "frontend/library/library.hpp"
#include "support/text.hpp"

namespace inlay::frontend {

namespace {

std::string standInFor(Importer& importer, clang::QualType type) {
  clang::ASTContext& context = importer.context();
  const LibraryClass kind = classify(type);
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!isSpanLike(kind) && kind != LibraryClass::SmartPointer) {
    if (type->isIncompleteType() || type->isFunctionType()) return "char";
    if (record != nullptr && record->isPolymorphic()) return "inlay::glue::Polymorphic";
    return "inlay::glue::Bytes<" + std::to_string(context.getTypeSizeInChars(type).getQuantity()) + ">";
  }
  const auto& arguments = llvm::cast<clang::ClassTemplateSpecializationDecl>(record)->getTemplateArgs();
  const clang::QualType element = elementOf(type);
  std::string list = standInFor(importer, element);
  if (isSpanLike(kind) && !element->isIncompleteType())
    list = "inlay::glue::Bytes<" + std::to_string(context.getTypeSizeInChars(element).getQuantity()) + ">";
  if (arguments.size() > 1 && arguments[1].getKind() == clang::TemplateArgument::Integral) {
    list += ", " + std::to_string(arguments[1].getAsIntegral().getZExtValue()) + "U";
  } else if (arguments.size() > 1) {
    const clang::CXXRecordDecl* policy =
        arguments[1].getAsType()->getAsCXXRecordDecl();  // an allocator or a deleter
    if (policy == nullptr || !policy->hasDefinition() || !policy->isEmpty()) return "";
  }
  return (record->isInStdNamespace() ? "std::" : "boost::") + record->getNameAsString() + "<" + list + ">";
}

bool isLocal(clang::QualType type);

bool isLocal(llvm::ArrayRef<clang::TemplateArgument> arguments) {
  return llvm::any_of(arguments, [](const clang::TemplateArgument& argument) {
    if (argument.getKind() == clang::TemplateArgument::Pack) return isLocal(argument.pack_elements());
    return argument.getKind() == clang::TemplateArgument::Type && isLocal(argument.getAsType());
  });
}

/// Whether its name, at the end of the source, would have to mention something that has none there.
bool isLocal(const clang::Decl* decl) {
  const clang::FunctionDecl* function = decl->getAsFunction();
  const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(decl);
  const auto* tag = llvm::dyn_cast<clang::TagDecl>(decl);
  const auto* owner = llvm::dyn_cast<clang::CXXRecordDecl>(decl->getDeclContext());
  const clang::TemplateArgumentList* arguments = instance != nullptr ? &instance->getTemplateArgs()
                                                 : function != nullptr
                                                     ? function->getTemplateSpecializationArgs()
                                                     : nullptr;
  return decl->getParentFunctionOrMethod() != nullptr || (tag != nullptr && !tag->hasNameForLinkage()) ||
         (arguments != nullptr && isLocal(arguments->asArray())) || (owner != nullptr && isLocal(owner));
}

bool isLocal(clang::QualType type) {
  const clang::Type* inner = type->getBaseElementTypeUnsafe();
  if (!inner->getPointeeType().isNull()) return isLocal(inner->getPointeeType());
  if (const auto* function = inner->getAs<clang::FunctionProtoType>())
    return isLocal(function->getReturnType()) ||
           llvm::any_of(function->param_types(),
                        [](clang::QualType parameter) { return isLocal(parameter); });
  return inner->getAsTagDecl() != nullptr && isLocal(inner->getAsTagDecl());
}

/// What another source declares under the same name, in the same namespaces.
std::vector<const clang::NamedDecl*> namesakesIn(Unit& unit, const clang::NamedDecl* decl) {
  const auto* outer = llvm::dyn_cast<clang::NamespaceDecl>(decl->getDeclContext()->getRedeclContext());
  if (outer == nullptr) return unit.lookUp(unit.context().getTranslationUnitDecl(), decl->getNameAsString());
  const std::vector<const clang::NamedDecl*> scopes = namesakesIn(unit, outer);
  const auto* scope = scopes.empty() ? nullptr : llvm::dyn_cast<clang::NamespaceDecl>(scopes[0]);
  return scope != nullptr ? unit.lookUp(scope, decl->getNameAsString())
                          : std::vector<const clang::NamedDecl*>();
}

/// The declaration in a source with glue, if there is one. No index has what system headers declare.
Found<clang::NamedDecl> homeOf(Importer& importer, const clang::NamedDecl* decl) {
  const Found<clang::NamedDecl> first = importer.everywhere(decl).front();
  if (first.importer->unit->hasGlue() || !importer.unit->isLibrary(decl) || !decl->isExternallyVisible())
    return first;
  for (const auto& other : importer.linker.importers) {
    if (!other->unit->hasGlue()) continue;
    for (const clang::NamedDecl* twin : namesakesIn(*other->unit, decl)) {
      if (twin->getKind() == decl->getKind() && other->unit->linkName(twin) == importer.unit->linkName(decl))
        return {other.get(), twin};
    }
  }
  return first;
}

}  // namespace

HostName hostName(Importer& importer, clang::QualType type) {
  type = type.getCanonicalType();
  if (!importer.unit->hasGlue() && classify(type) == LibraryClass::Function &&
      clang::isExternallyVisible(type->getLinkage())) {
    const Record* interface = importer.callableOf(type);
    for (const auto& other : importer.linker.importers) {
      const clang::QualType twin = other->unit->hasGlue() && interface != nullptr
                                       ? other->functionTypeOf(*interface)
                                       : clang::QualType();
      if (!twin.isNull()) return hostName(*other, twin);
    }
  }
  const bool hasName = importer.unit->hasGlue() && !isLocal(type);
  if (!importer.unit->hasGlue() && type->isRecordType())
    importer.want(Topic::Declarations, type->getAsRecordDecl());
  return {hasName ? importer.spell(type) : "", importer.unit->hasGlue() ? importer.unit->index() : 0,
          !clang::isExternallyVisible(type->getLinkage()), true,
          type->isRecordType() || type->isFunctionPointerType() ? importer.unit->typeIdName(type) : ""};
}

HostName hostName(Importer& importer, const clang::NamedDecl* decl) {
  const auto [home, twin] =
      llvm::isa<clang::FieldDecl>(decl) ? Found{&importer, decl} : homeOf(importer, decl);
  if (!home->unit->hasGlue() && !llvm::isa<clang::FieldDecl>(decl)) home->want(Topic::Declarations, twin);
  const std::string name = home->qualifiedName(twin);
  const bool hasName = home->unit->hasGlue() && !isLocal(twin);
  return {hasName ? name : "", home->unit->index(), !twin->isExternallyVisible(), twin->isCXXClassMember()};
}

HostType hostType(Importer& importer, clang::QualType type) {
  using enum HostType::Kind;
  const clang::ASTContext& context = importer.context();
  HostType host;
  host.name = hostName(importer, type.getUnqualifiedType());
  if (!type->isIncompleteType() && !type->isFunctionType())
    host.size = type->isReferenceType() ? sizeof(void*) : context.getTypeSizeInChars(type).getQuantity();
  host.standIn = standInFor(importer, type);
  const auto leadsTo = [&](HostType::Kind kind, clang::QualType element) {
    host.kind = kind;
    // A class that is only declared here may be defined in another source.
    const clang::CXXRecordDecl* record = element->getAsCXXRecordDecl();
    if (record != nullptr && !importer.unit->complete(element)) {
      if (const auto found = importer.linker.recordDecls.find(importer.record(record));
          found != importer.linker.recordDecls.end()) {
        Importer& home = *found->second.importer;
        host.element = {hostType(home, tagType(found->second.decl))};
        return host;
      }
    }
    host.element = {hostType(importer, element)};
    return host;
  };
  if (type->isFunctionPointerType() || type->isFunctionReferenceType()) return host;
  if (type->isReferenceType()) return leadsTo(Reference, type->getPointeeType());
  if (type->isPointerType()) return leadsTo(Pointer, type->getPointeeType());
  if (const clang::ArrayType* array = context.getAsArrayType(type))
    return leadsTo(Array, array->getElementType());
  const LibraryClass kind = classify(type);
  if (kind == LibraryClass::Iterator) return hostType(importer, elementOf(type));
  if (kind == LibraryClass::NodeIterator || kind == LibraryClass::BitReference) host.kind = NodeIterator;
  if (hasNodes(kind) || (kind == LibraryClass::Vector && elementOf(type)->isBooleanType())) {
    host.storage = hasNodes(kind) ? HostType::Storage::Nodes : HostType::Storage::Bits;
    host.standIn.clear();
    return leadsTo(Container, elementOf(type));
  }
  if (kind == LibraryClass::Function) {
    host.kind = Function;
    host.standIn.clear();
    host.element = {{.name = {}, .standIn = "", .size = host.size, .element = {}}};
    return host;
  }
  if (kind == LibraryClass::SmartPointer) return leadsTo(SmartPointer, elementOf(type));
  if (const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
      kind == LibraryClass::None && record != nullptr && record->hasDefinition() && record->isPolymorphic())
    host.record = importer.record(record);
  return isSpanLike(kind) ? leadsTo(Container, elementOf(type)) : host;
}

std::optional<std::size_t> offsetOfBase(Importer& importer, const clang::CXXRecordDecl* whole,
                                        const Record& base, const clang::CXXRecordDecl* part) {
  if (importer.record(part) == &base) return 0;
  const clang::ASTContext& context = importer.context();
  for (const clang::CXXBaseSpecifier& next : part->bases()) {
    const clang::CXXRecordDecl* inner = next.getType()->getAsCXXRecordDecl();
    const std::optional<std::size_t> rest =
        next.isVirtual() ? std::nullopt : offsetOfBase(importer, whole, base, inner);
    if (rest) return *rest + context.getASTRecordLayout(part).getBaseClassOffset(inner).getQuantity();
  }
  if (part != whole) return std::nullopt;
  for (const clang::CXXBaseSpecifier& next : whole->vbases()) {
    const clang::CXXRecordDecl* inner = next.getType()->getAsCXXRecordDecl();
    if (const std::optional<std::size_t> rest = offsetOfBase(importer, whole, base, inner))
      return *rest + context.getASTRecordLayout(whole).getVBaseClassOffset(inner).getQuantity();
  }
  return std::nullopt;
}

HostAddress hostAddress(Importer& importer, const clang::ValueDecl* decl) {
  clang::ASTContext& context = importer.context();
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(decl);
  const bool isMember =
      llvm::isa<clang::FieldDecl>(decl) || (method != nullptr && method->isImplicitObjectMemberFunction());
  const clang::QualType pointer =
      isMember ? memberPointerType(decl, llvm::cast<clang::CXXRecordDecl>(decl->getDeclContext()))
               : context.getPointerType(decl->getType().getNonReferenceType());
  const HostName name = hostName(importer, decl);
  const bool isFunction = decl->getType()->isFunctionType();
  return {name, isFunction && isLocal(pointer) ? "decltype(&" + name.spelling + ")" : importer.spell(pointer),
          isFunction};
}

std::string integerConstant(Importer& importer, const clang::NamedDecl* decl) {
  const auto* named = llvm::dyn_cast<clang::ValueDecl>(decl);
  if (named == nullptr || !named->getType()->isIntegralOrUnscopedEnumerationType()) return "";
  const auto* enumerator = llvm::dyn_cast<clang::EnumConstantDecl>(decl);
  const auto* variable = llvm::dyn_cast<clang::VarDecl>(decl);
  const clang::APValue* held =
      variable != nullptr && variable->getType().isConstQualified() && variable->hasInit()
          ? variable->evaluateValue()
          : nullptr;
  if (enumerator == nullptr && (held == nullptr || !held->isInt())) return "";
  const llvm::APSInt value = enumerator != nullptr ? enumerator->getInitVal() : held->getInt();
  if (value.getBitWidth() > 64) return "";
  // An enum may be private.
  const auto* enumeration = llvm::dyn_cast_or_null<clang::EnumDecl>(named->getType()->getAsTagDecl());
  const clang::QualType type = enumeration != nullptr
                                   ? enumeration->getPromotionType()
                                   : named->getType().getCanonicalType().getUnqualifiedType();
  return "static_cast<" + importer.spell(type) + ">(" + std::to_string(value.extend(64).getZExtValue()) +
         "ULL)";
}

std::vector<std::string> bodilessIntrinsics(Importer& importer) {
  std::vector<std::string> definitions;
  const auto isDefined = [](const Found<clang::FunctionDecl>& twin) { return twin.decl->isDefined(); };
  for (const clang::FunctionDecl* decl : importer.index.functions) {
    // The C library has the definition of a function such as erf.
    if (!isIntrinsicDeclaration(decl) || !decl->isFirstDecl() || decl->getBuiltinID() != 0 ||
        decl->isTemplateInstantiation() || decl->isPureVirtual() ||
        llvm::any_of(importer.everywhere(decl), isDefined)) {
      continue;
    }
    importer.want(Topic::Definitions, decl);
    std::vector<std::string> parameters;
    for (const clang::ParmVarDecl* parameter : decl->parameters())
      parameters.push_back(importer.spell(parameter->getType()));
    if (decl->isVariadic()) parameters.emplace_back("...");
    const auto* prototype = decl->getType()->castAs<clang::FunctionProtoType>();
    const std::string name = importer.qualifiedName(decl);
    const std::string linkage = decl->isInlined()             ? "inline "
                                : decl->isExternallyVisible() ? "__attribute__((weak)) "
                                                              : "";
    std::string definition =
        linkage + "auto " + name + "(" + join(parameters) + ")" + (prototype->isConst() ? " const" : "") +
        (prototype->isNothrow() ? " noexcept" : "") + " -> " + importer.spell(decl->getReturnType()) +
        " { ::inlay::glue::throwDeviceOnly(" + stringLiteral(name) + "); }";
    definitions.push_back(decl->isInAnonymousNamespace() ? "namespace { " + definition + " }" : definition);
  }
  return definitions;
}

}  // namespace inlay::frontend
