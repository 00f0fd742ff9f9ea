#include "frontend/host.hpp"

#include "frontend/library.hpp"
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
  return "std::" + record->getNameAsString() + "<" + list + ">";
}

bool isLocal(const clang::TemplateArgument& argument) {
  if (argument.getKind() == clang::TemplateArgument::Pack)
    return llvm::any_of(argument.pack_elements(), isLocal);
  return argument.getKind() == clang::TemplateArgument::Type && argument.getAsType()->hasUnnamedOrLocalType();
}

bool hasLocalArguments(const clang::NamedDecl* decl) {
  const clang::FunctionDecl* function = decl->getAsFunction();
  const clang::TemplateArgumentList* arguments =
      function != nullptr ? function->getTemplateSpecializationArgs() : nullptr;
  const auto* owner = llvm::dyn_cast<clang::CXXRecordDecl>(decl->getDeclContext());
  return (arguments != nullptr && llvm::any_of(arguments->asArray(), isLocal)) ||
         (owner != nullptr &&
          decl->getASTContext().getCanonicalTagType(owner).getTypePtr()->hasUnnamedOrLocalType());
}

}  // namespace

HostName hostName(Importer& importer, clang::QualType type) {
  type = type.getCanonicalType();
  const bool hasName = importer.unit->hasGlue() && !type->hasUnnamedOrLocalType();
  return {hasName ? importer.spell(type) : "", importer.unit->hasGlue() ? importer.unit->index() : 0,
          !clang::isExternallyVisible(type->getLinkage()), true,
          type->isRecordType() || type->isFunctionPointerType() ? importer.unit->typeIdName(type) : ""};
}

HostName hostName(Importer& importer, const clang::NamedDecl* decl) {
  const auto [home, twin] =
      llvm::isa<clang::FieldDecl>(decl) ? Found{&importer, decl} : importer.everywhere(decl).front();
  const std::string name = home->qualifiedName(twin);
  const bool hasName = home->unit->hasGlue() && twin->getParentFunctionOrMethod() == nullptr &&
                       name.find("(lambda") == std::string::npos && !hasLocalArguments(twin);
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
        host.element = {hostType(home, home.context().getCanonicalTagType(found->second.decl))};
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
  if (kind == LibraryClass::Function) {
    host.kind = Function;
    host.standIn.clear();
    host.element = {{.name = {}, .standIn = "", .size = host.size, .element = {}}};
    return host;
  }
  if (kind == LibraryClass::SmartPointer) return leadsTo(SmartPointer, elementOf(type));
  return isSpanLike(kind) ? leadsTo(Container, elementOf(type)) : host;
}

Sources::HostAddress hostAddress(Importer& importer, const clang::ValueDecl* decl) {
  clang::ASTContext& context = importer.context();
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(decl);
  const bool isMember =
      llvm::isa<clang::FieldDecl>(decl) || (method != nullptr && method->isImplicitObjectMemberFunction());
  const clang::QualType pointer =
      isMember ? context.getMemberPointerType(decl->getType(), std::nullopt,
                                              llvm::cast<clang::CXXRecordDecl>(decl->getDeclContext()))
               : context.getPointerType(decl->getType().getNonReferenceType());
  return {hostName(importer, decl), importer.spell(pointer), decl->getType()->isFunctionType()};
}

std::vector<std::string> bodilessIntrinsics(Importer& importer) {
  std::vector<std::string> definitions;
  const auto isDefined = [](const Found<clang::FunctionDecl>& twin) { return twin.decl->isDefined(); };
  for (const clang::FunctionDecl* decl : importer.index.functions) {
    const bool isIntrinsic =
        isAnnotated(decl, "function:") || isAnnotated(decl, "constant:") || isAnnotated(decl, "supplied");
    // The C library has the definition of a function such as erf.
    if (!isIntrinsic || !decl->isFirstDecl() || decl->getBuiltinID() != 0 ||
        decl->isTemplateInstantiation() || decl->isPureVirtual() ||
        llvm::any_of(importer.everywhere(decl), isDefined)) {
      continue;
    }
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
