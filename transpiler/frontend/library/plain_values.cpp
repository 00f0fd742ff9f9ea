#include "frontend/library/plain_values.hpp"

#include "frontend/library/library.hpp"
#include "frontend/library/ownership.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;

/// What a std::optional holds, if this is one or one of its layers.
clang::QualType heldBy(const clang::CXXRecordDecl* record) {
  const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
  const auto* outer = dyn_cast<clang::CXXRecordDecl>(record->getDeclContext());
  const clang::CXXRecordDecl* named = outer != nullptr && record->isUnion() ? outer : record;
  const llvm::StringRef name = simpleName(named);
  const bool isLayer =
      name == "optional" || name == "_Optional_base" || name.starts_with("_Optional_payload");
  return instance != nullptr && isLayer && named->isInStdNamespace()
             ? instance->getTemplateArgs()[0].getAsType()
             : clang::QualType();
}

/// The alternatives of a std::variant, if this is one or one of its layers. Before C++20 those lie in bytes.
std::optional<std::vector<clang::QualType>> alternativesOf(const clang::CXXRecordDecl* record) {
  constexpr std::array<llvm::StringRef, 9> kLayers = {
      "variant",         "_Variant_base",    "_Move_assign_base", "_Copy_assign_base", "_Move_ctor_base",
      "_Copy_ctor_base", "_Variant_storage", "_Variadic_union",   "_Uninitialized"};
  const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
  if (instance == nullptr || !record->getASTContext().getLangOpts().CPlusPlus20 ||
      !llvm::is_contained(kLayers, simpleName(record)) ||
      !llvm::StringRef(record->getQualifiedNameAsString()).starts_with("std::"))
    return std::nullopt;
  std::vector<clang::QualType> alternatives;
  for (const clang::TemplateArgument& argument : instance->getTemplateArgs().asArray()) {
    if (argument.getKind() == clang::TemplateArgument::Type) alternatives.push_back(argument.getAsType());
    if (argument.getKind() != clang::TemplateArgument::Pack) continue;
    for (const clang::TemplateArgument& element : argument.pack_elements())
      alternatives.push_back(element.getAsType());
  }
  return alternatives;
}

/// It cannot learn where its object lies, so nothing tells if that is moved.
bool onlyFillsMembers(const clang::CXXConstructorDecl* constructor) {
  const auto* definition = llvm::cast_or_null<clang::CXXConstructorDecl>(constructor->getDefinition());
  return definition != nullptr && !definition->isCopyOrMoveConstructor() &&
         !mentionsThis(definition->getBody()) &&
         llvm::none_of(definition->inits(), [](const auto* init) { return mentionsThis(init->getInit()); });
}

bool hasOnlyPlainCode(const clang::CXXRecordDecl* record) {
  return llvm::all_of(record->decls(), [](const clang::Decl* member) {
    if (const auto* field = dyn_cast<clang::FieldDecl>(member))
      return !mentionsThis(field->getInClassInitializer());
    if (llvm::isa<clang::ConstructorUsingShadowDecl>(member)) return false;
    const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(member->getAsFunction());
    if (method == nullptr || !method->isUserProvided()) return true;
    if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(method))
      return !constructor->isTemplated() && onlyFillsMembers(constructor);
    return !llvm::isa<clang::CXXDestructorDecl>(method) && method->getOverloadedOperator() != clang::OO_Equal;
  });
}

}  // namespace

bool isPlainValue(Importer& importer, clang::QualType type) {
  type = importer.context().getBaseElementType(type);
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (type.isVolatileQualified() || (record != nullptr && !record->hasDefinition())) return false;
  if (record == nullptr) return true;
  record = record->getDefinition();
  if (const clang::QualType held = heldBy(record); !held.isNull()) return isPlainValue(importer, held);
  if (const auto alternatives = alternativesOf(record))
    return llvm::all_of(*alternatives, [&](clang::QualType one) { return isPlainValue(importer, one); });
  if (classify(record) == LibraryClass::SmartPointer) return ownerFor(importer, type).isNull();
  // A template may be chosen to assign even a trivially copyable class.
  const auto assignsByTemplate = [](const clang::Decl* member) {
    return llvm::isa<clang::FunctionTemplateDecl>(member) &&
           member->getAsFunction()->getOverloadedOperator() == clang::OO_Equal;
  };
  if (record->isTriviallyCopyable()) return llvm::none_of(record->decls(), assignsByTemplate);
  return classify(record) == LibraryClass::None && !record->isDynamicClass() && !record->isUnion() &&
         !record->isLambda() && hasOnlyPlainCode(record) &&
         llvm::all_of(record->bases(),
                      [&](const auto& base) { return isPlainValue(importer, base.getType()); }) &&
         llvm::all_of(record->fields(), [&](const auto* field) {
           return !isUnread(importer, field) && isPlainValue(importer, field->getType());
         });
}

bool isExpiring(const clang::Expr* source) {
  // Only `return local;` makes a variable an rvalue by itself.
  const auto* cast = dyn_cast<clang::ImplicitCastExpr>(source);
  const auto* name = cast != nullptr && cast->isXValue()
                         ? dyn_cast<clang::DeclRefExpr>(cast->getSubExpr()->IgnoreParens())
                         : nullptr;
  return llvm::isa<clang::MaterializeTemporaryExpr>(source) ||
         (name != nullptr && !name->getDecl()->getType()->isReferenceType());
}

bool fillsPlainOptional(Importer& importer, clang::QualType optional, const clang::Expr* source) {
  const clang::CXXRecordDecl* record = optional->getAsCXXRecordDecl();
  const clang::QualType held = simpleName(record) == "optional" ? heldBy(record) : clang::QualType();
  return !held.isNull() && !record->isTriviallyCopyable() && importer.record(record)->hasTrivialCopy &&
         isSameUnqualifiedType(held, source->getType()) && (source->isLValue() || isExpiring(source)) &&
         isPlainValue(importer, held);
}

Expr* optionalWith(Program& program, const Type* optional, Expr* value) {
  const Record& layer = *optional->record;
  Expr* whole = program.node(ExprKind::Aggregate, program.unqualified(optional), {}, value->location);
  for (const Base& base : layer.bases)
    whole->operands.push_back(optionalWith(program, program.typeOf(base.record), value));
  for (Field* field : layer.fields) {
    if (field->alternative) whole->field = field;
    if (layer.is(RecordKind::Union) && !field->alternative) continue;
    whole->operands.push_back(field->alternative      ? value
                              : field->isDiscriminant ? program.boolean(true)
                                                      : optionalWith(program, field->type, value));
  }
  return whole;
}

}  // namespace inlay::frontend
