#include "frontend/library/fixed_containers.hpp"

#include "frontend/import/body.hpp"
#include "frontend/library/library.hpp"
#include "frontend/library/ownership.hpp"
#include "ir/walk.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;

constexpr std::size_t kLargestBytes = 16384;

std::optional<FixedContainer> madeBy(const clang::Expr* init, const clang::ASTContext& context) {
  const auto* call = dyn_cast<clang::CallExpr>(init);
  const auto* construction = dyn_cast<clang::CXXConstructExpr>(init);
  llvm::ArrayRef<const clang::Expr*> arguments;
  if (call != nullptr && call->getDirectCallee() != nullptr && call->getDirectCallee()->isInStdNamespace() &&
      simpleName(call->getDirectCallee()) == "make_unique" &&
      call->getDirectCallee()->getTemplateSpecializationArgs()->get(0).getAsType()->isArrayType())
    arguments = {call->getArgs(), call->getNumArgs()};
  if (construction != nullptr && classify(construction->getType()) == LibraryClass::Vector &&
      !isDeviceVector(construction->getConstructor()->getParent()) &&
      hasPlainAllocator(construction->getConstructor()->getParent()))
    arguments = {construction->getArgs(), construction->getNumArgs()};
  arguments =
      arguments.take_while([](const clang::Expr* argument) { return !argument->isDefaultArgument(); });
  if (arguments.empty()) return std::nullopt;
  if (const auto* braces = dyn_cast<clang::CXXStdInitializerListExpr>(arguments[0]->IgnoreImplicit())) {
    const auto* list = dyn_cast<clang::InitListExpr>(braces->getSubExpr()->IgnoreImplicit());
    if (list == nullptr) return std::nullopt;
    return FixedContainer{list->getNumInits(), {list->getInits(), list->getNumInits()}};
  }
  clang::Expr::EvalResult count;
  if (!arguments[0]->getType()->isIntegerType() || !arguments[0]->EvaluateAsInt(count, context) ||
      arguments.size() > 2 ||
      (arguments.size() == 2 && !isSameUnqualifiedType(arguments[1]->getType(), elementOf(init->getType()))))
    return std::nullopt;
  return FixedContainer{count.Val.getInt().getLimitedValue(kLargestBytes + 1), arguments.drop_front()};
}

}  // namespace

std::optional<FixedContainer> asFixedContainer(const clang::VarDecl* decl) {
  const LibraryClass kind = classify(decl->getType());
  if (!decl->hasLocalStorage() || !decl->hasInit() ||
      (kind != LibraryClass::Vector && kind != LibraryClass::SmartPointer))
    return std::nullopt;
  const clang::ASTContext& context = decl->getASTContext();
  const clang::QualType element = elementOf(decl->getType());
  const std::optional<FixedContainer> made = madeBy(decl->getInit()->IgnoreImplicit(), context);
  const bool isPlain =
      made && element.isTrivialType(context) && (element->isArithmeticType() || element->isRecordType());
  return isPlain && made->count != 0 &&
                 made->count * context.getTypeSizeInChars(element).getQuantity() <= kLargestBytes
             ? made
             : std::nullopt;
}

Expr* BodyImporter::fixedContainer(const clang::VarDecl* decl, Block& out) {
  const std::optional<FixedContainer> fixed = asFixedContainer(decl);
  if (!fixed || mayChangeOwner(importer_, decl->getType())) return nullptr;
  const Type* type = program_.unqualified(importer_.type(decl->getType()));
  const Type* element = program_.unqualified(importer_.type(elementOf(decl->getType())));
  if (!isSimple(element) || element->is(TypeKind::Opaque)) return nullptr;
  Variable* array = program_.add(Variable{.name = importer_.identifier(decl, "local") + "_elements",
                                          .type = program_.arrayOf(element, fixed->count),
                                          .location = importer_.locate(decl)});
  if (fixed->values.empty() || fixed->values.size() == fixed->count) {
    Expr* values =
        program_.node(fixed->values.empty() ? ExprKind::Zero : ExprKind::Aggregate, array->type, {});
    for (const clang::Expr* value : fixed->values) values->operands.push_back(asValue(expr(value)));
    out.push_back(program_.declare(array, values));
  } else {
    Variable* value = program_.incidental("value", element);
    Variable* i = program_.incidental("i", program_.intType());
    Expr* store =
        program_.assign(program_.index(program_.place(array), program_.value(i)), program_.value(value));
    append(out, {program_.declare(value, asValue(expr(fixed->values[0]))), program_.declare(array),
                 forEachIndex(program_, i, 0, program_.number(fixed->count), store)});
  }
  Expr* first = program_.cast(CastKind::Decay, program_.place(array), program_.pointerTo(element));
  if (type->record == nullptr) return first;
  Expr* view =
      program_.node(ExprKind::Aggregate, type, {first, program_.literal(program_.sizeType(), fixed->count)});
  view->isImplicit = true;
  return view;
}

}  // namespace inlay::frontend
