// new, delete, malloc and their like, in terms of the thread's heap.
#include "frontend/import/body.hpp"
#include "frontend/library/library.hpp"
#include "ir/clone.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

using llvm::dyn_cast;

Expr* onHeap(Program& program, std::string helper, Effect effect, const Type* result,
             std::vector<Expr*> operands, Location location) {
  Function* function = program.nativeFunction("heap", result);
  function->intrinsic = {Intrinsic::Kind::Function, std::move(helper), effect, true, true};
  for (const Expr* operand : operands)
    function->parameters.push_back(program.parameter("argument", operand->type));
  return program.call(function, std::move(operands), location);
}

Expr* untyped(Program& program, Expr* pointer) {
  const Type* type = program.pointerTo(program.qualified(program.voidType(), true));
  return isSimilar(pointer->type, type) ? program.convert(pointer, type)
                                        : program.cast(CastKind::Reinterpret, pointer, type);
}

Expr* allocate(Program& program, const Type* element, Expr* count, Location location) {
  return onHeap(program, "inlay_allocate<@, $>", Effect::Allocates,
                program.pointerTo(program.unqualified(element)), {program.convert(count, program.sizeType())},
                location);
}

Expr* release(Program& program, Expr* pointer, Location location) {
  Expr* call = onHeap(program, "inlay_release<@>", Effect::Releases, program.voidType(),
                      {untyped(program, pointer)}, location);
  call->text = "freed memory that this launch has not allocated, or has freed already";
  return call;
}

Expr* countAt(Program& program, Expr* elements, Location location) {
  return onHeap(program, "inlay_count", Effect::Releases, program.sizeType(), {untyped(program, elements)},
                location);
}

}  // namespace

Stmt* forEachIndex(Program& program, Variable* i, std::size_t first, Expr* count, Expr* body) {
  i->inLoopHeader = true;
  Stmt* loop = program.statement(StmtKind::Loop, program.binary(Operator::Less, program.value(i), count),
                                 {program.evaluate(body)});
  loop->step = program.increment(program.place(i));
  return program.scope({program.declare(i, program.literal(i->type, first)), loop});
}

bool BodyImporter::usesHeap(const clang::FunctionDecl* function) {
  return function->isReplaceableGlobalAllocationFunction() && !importer_.markings(function).replacement;
}

Expr* BodyImporter::heapCall(const clang::CallExpr* source, const clang::FunctionDecl* callee,
                             llvm::StringRef name) {
  const clang::OverloadedOperatorKind op = callee->getOverloadedOperator();
  if (usesHeap(callee)) name = op == clang::OO_New || op == clang::OO_Array_New ? "operator_new" : "free";
  const Type* byte = program_.integerType(8, false);
  const Location location = locate(source);
  const auto size = [&](unsigned position) {
    return program_.convert(expr(source->getArg(position)), program_.sizeType());
  };
  const auto bytes = [&](const char* helper, std::vector<Expr*> operands) {
    Expr* memory = onHeap(program_, helper + std::string("<@, $>"), Effect::Allocates,
                          program_.pointerTo(byte), std::move(operands), location);
    return program_.cast(CastKind::Reinterpret, memory, importer_.type(source->getType()));
  };
  if (name == "heap_allocate")
    return allocate(program_, importer_.type(source->getType()->getPointeeType()), size(0), location);
  if (name == "heap_count") return countAt(program_, expr(source->getArg(0)), location);
  if (name == "free" || name == "operator_delete")
    return release(program_, expr(source->getArg(0)), location);
  const bool isAligned = source->getNumArgs() > 1 && source->getArg(1)->getType()->isAlignValT();
  if (name == "operator_new" && isAligned) return bytes("inlay_allocate", {size(0), size(1)});
  if (name == "operator_new" || name == "malloc") return bytes("inlay_allocate", {size(0)});
  if (name == "aligned_alloc") return bytes("inlay_allocate", {size(1), size(0)});
  if (name == "calloc") return bytes("inlay_allocate_zeros", {size(0), size(1)});
  if (name == "realloc")
    return bytes("inlay_reallocate", {untyped(program_, expr(source->getArg(0))), size(1)});
  if (name != "alloca") return nullptr;
  if (stack_ == nullptr) {
    const clang::QualType type =
        importer_.unit->builtin("alloca_on", {})->getParamDecl(0)->getType().getNonReferenceType();
    stack_ = program_.incidental("stack", importer_.type(type));
    prologue_.push_back(program_.declare(stack_, program_.zero(stack_->type)));
  }
  return callBuiltin("alloca_on", {}, {program_.place(stack_), size(0)}, source);
}

Expr* BodyImporter::newObject(const clang::CXXNewExpr* source) {
  const clang::FunctionDecl* allocator = source->getOperatorNew();
  const clang::QualType allocated = source->getAllocatedType();
  const Type* type = program_.unqualified(importer_.type(allocated));
  if (type->is(TypeKind::Opaque)) return error(source, *type->problem);
  if (source->isArray()) return newArray(source, type);
  Expr* memory = nullptr;
  if (allocator->isReservedGlobalPlacementOperator()) {
    memory = pointerFrom(source->getPlacementArg(0), allocated);
  } else if (usesHeap(allocator)) {
    memory = allocate(program_, type, program_.number(1), locate(source));
  } else {
    memory = callAllocator(source, program_.literal(program_.sizeType(), 1));
  }
  Expr* value = source->hasInitializer() ? expr(source->getInitializer()) : blank(type);
  return program_.node(ExprKind::ConstructAt, memory->type, {memory, value});
}

Expr* BodyImporter::callAllocator(const clang::CXXNewExpr* source, Expr* count) {
  const clang::QualType allocated = source->getAllocatedType();
  std::vector<Expr*> arguments = {program_.binary(
      Operator::Multiply, count,
      program_.literal(program_.sizeType(), context_.getTypeSizeInChars(allocated).getQuantity()))};
  if (source->passAlignment())
    arguments.push_back(
        program_.literal(program_.sizeType(), context_.getTypeAlignInChars(allocated).getQuantity()));
  for (const clang::Expr* argument : source->placement_arguments()) arguments.push_back(expr(argument));
  Expr* memory = directCall(importer_.function(source->getOperatorNew()), std::move(arguments), source);
  return program_.cast(CastKind::Reinterpret, memory,
                       program_.pointerTo(program_.unqualified(importer_.type(allocated))), false);
}

Expr* BodyImporter::newArray(const clang::CXXNewExpr* source, const Type* element) {
  const clang::FunctionDecl* allocator = source->getOperatorNew();
  const bool isPlaced = allocator->isReservedGlobalPlacementOperator();
  const bool isOwnAllocator = !isPlaced && !usesHeap(allocator);
  if (isOwnAllocator && (source->getNumPlacementArgs() != 0 ||
                         source->getAllocatedType().isDestructedType() != clang::QualType::DK_none)) {
    return error(source,
                 "the device cannot make an array with " + quote(importer_.displayName(allocator)) +
                     " if that takes arguments or the elements have a destructor",
                 "write ::new");
  }
  const clang::Expr* initializer =
      source->hasInitializer() ? source->getInitializer()->IgnoreImplicit() : nullptr;
  const auto* braces = llvm::dyn_cast_or_null<clang::InitListExpr>(initializer);
  Function* maker = program_.nativeFunction("newArray", program_.pointerTo(element), locate(source));
  std::vector<Expr*> arguments;
  const auto pass = [&](const char* name, Expr* value) {
    arguments.push_back(value);
    return maker->parameters.emplace_back(program_.parameter(name, value->type));
  };
  Variable* count = pass("count", program_.convert(expr(*source->getArraySize()), program_.sizeType()));
  Expr* memory =
      isPlaced
          ? program_.value(pass("place", pointerFrom(source->getPlacementArg(0), source->getAllocatedType())))
      : isOwnAllocator ? callAllocator(source, program_.value(count))
                       : allocate(program_, element, program_.value(count), locate(source));
  Variable* elements = program_.incidental("elements", maker->result);
  maker->body = {program_.declare(elements, memory)};
  const auto build = [&](Expr* index, Expr* value) {
    return program_.node(ExprKind::ConstructAt, elements->type,
                         {program_.binary(Operator::Add, program_.value(elements), index), value});
  };
  const Arguments given = braces != nullptr ? braces->inits() : Arguments();
  if ((!given.empty() &&
       (!element->isScalar() && (element->record == nullptr || !element->record->isPlain))) ||
      llvm::isa_and_nonnull<clang::StringLiteral>(initializer))
    return error(source, "the elements of this new array cannot be listed on the device",
                 "assign them afterwards");
  for (const auto [position, value] : llvm::enumerate(given))
    maker->body.push_back(
        program_.evaluate(build(program_.number(position), program_.value(pass("value", expr(value))))));
  const auto* construction = llvm::dyn_cast_or_null<clang::CXXConstructExpr>(initializer);
  const clang::Expr* filler = braces != nullptr ? braces->getArrayFiller() : nullptr;
  Expr* rest = construction != nullptr ? construct(construction, source->getAllocatedType())
               : filler != nullptr     ? expr(filler)
                                       : blank(element, initializer != nullptr);
  if (!rest->is(ExprKind::Uninitialized) && element->is(TypeKind::Array))
    return error(source, "a new array of arrays cannot be initialised on the device",
                 "use std::array for the rows");
  if (!rest->is(ExprKind::Uninitialized)) {
    Variable* i = program_.incidental("i", program_.sizeType());
    maker->body.push_back(
        forEachIndex(program_, i, given.size(), program_.value(count), build(program_.value(i), rest)));
  }
  maker->body.push_back(program_.statement(StmtKind::Return, program_.value(elements)));
  return program_.call(maker, std::move(arguments), locate(source));
}

Expr* BodyImporter::deleteObject(const clang::CXXDeleteExpr* source) {
  Expr* pointer = expr(source->getArgument());
  if (pointer->is(ExprKind::Error) || !pointer->type->is(TypeKind::Pointer))
    return program_.convert(pointer, program_.voidType());
  const Location location = locate(source);
  Function* deleter = program_.nativeFunction("destroy", program_.voidType(), location);
  Variable* object = deleter->parameters.emplace_back(program_.parameter("object", pointer->type));
  const clang::QualType destroyed = source->getDestroyedType();
  const auto destroy = [&](Expr* place) {
    Expr* destruction = program_.node(ExprKind::Destroy, program_.voidType(), {place}, location);
    destruction->isImplicit = usesHeap(source->getOperatorDelete());
    return destruction;
  };
  Block body;
  if (!destroyed->isIncompleteType() && destroyed.isDestructedType() != clang::QualType::DK_none &&
      source->isArrayForm()) {
    Variable* count = program_.incidental("count", program_.sizeType());
    Variable* i = program_.incidental("i", program_.sizeType());
    Expr* last = program_.binary(Operator::Subtract, program_.value(count), program_.literal(count->type, 1));
    body = {
        program_.declare(count, countAt(program_, program_.value(object), location)),
        forEachIndex(program_, i, 0, program_.value(count),
                     destroy(program_.index(program_.value(object),
                                            program_.binary(Operator::Subtract, last, program_.value(i)))))};
  } else if (!destroyed->isIncompleteType() &&
             (destroyed.isDestructedType() != clang::QualType::DK_none ||
              (!source->isArrayForm() && pointer->type->element->record != nullptr &&
               pointer->type->element->record->isPolymorphic))) {
    body = {program_.evaluate(destroy(program_.deref(program_.value(object))))};
  }
  const clang::FunctionDecl* deallocator = source->getOperatorDelete();
  const clang::CXXRecordDecl* record = destroyed->getAsCXXRecordDecl();
  const bool isVirtual = record != nullptr && record->hasDefinition() && record->getDestructor() != nullptr &&
                         record->getDestructor()->isVirtual();
  if (usesHeap(deallocator)) {
    // First, so that no destructor runs on the host's objects. None can allocate, so the memory stays as it
    // is.
    body.insert(body.begin(), program_.evaluate(release(program_, program_.value(object), location)));
  } else if (deallocator->getNumParams() > 2 || deallocator->isDestroyingOperatorDelete() ||
             (deallocator->getNumParams() == 2 && (isVirtual || source->isArrayForm()))) {
    return error(
        source,
        "the device cannot pass " + quote(importer_.displayName(deallocator)) + " more than the address here",
        "write ::delete, with ::new");
  } else {
    std::vector<Expr*> arguments = {program_.cast(CastKind::Reinterpret, program_.value(object),
                                                  program_.pointerTo(program_.voidType()), false)};
    if (deallocator->getNumParams() == 2) {
      const bool isAlignment = deallocator->getParamDecl(1)->getType()->isAlignValT();
      arguments.push_back(program_.literal(
          program_.sizeType(),
          (isAlignment ? context_.getTypeAlignInChars(destroyed) : context_.getTypeSizeInChars(destroyed))
              .getQuantity()));
    }
    body.push_back(
        program_.evaluate(directCall(importer_.function(deallocator), std::move(arguments), source)));
  }
  deleter->body =
      body.size() == 1 && usesHeap(deallocator)
          ? body
          : Block{program_.branch(program_.convert(program_.value(object), program_.boolType()), body)};
  return program_.call(deleter, {pointer}, location);
}

bool BodyImporter::declareVariableArray(const clang::VarDecl* decl, Block& out) {
  const clang::VariableArrayType* array = context_.getAsVariableArrayType(decl->getType());
  const auto* construction = llvm::dyn_cast_or_null<clang::CXXConstructExpr>(decl->getInit());
  if (array == nullptr || array->getElementType()->isVariablyModifiedType() ||
      decl->getType().isDestructedType() != clang::QualType::DK_none ||
      (decl->hasInit() && (construction == nullptr || array->getElementType()->isArrayType())))
    return false;
  const Location location = importer_.locate(decl);
  const Type* element = program_.unqualified(importer_.type(array->getElementType()));
  const std::string name = importer_.identifier(decl, "array");
  Variable* count = program_.incidental(name + "_count", program_.sizeType(), location);
  Variable* elements =
      program_.add(Variable{.name = name, .type = program_.pointerTo(element), .location = location});
  Variable* owner = program_.incidental(
      name + "_owner", importer_.type(importer_.unit->builtin("scoped", {})->getReturnType()), location);
  append(out, {program_.declare(count, program_.convert(expr(array->getSizeExpr()), count->type)),
               program_.declare(elements, allocate(program_, element, program_.value(count), location)),
               program_.declare(owner, program_.node(ExprKind::Aggregate, owner->type,
                                                     {untyped(program_, program_.value(elements))}))});
  if (Expr* value = construction != nullptr ? construct(construction, array->getElementType()) : nullptr;
      value != nullptr && !value->is(ExprKind::Uninitialized)) {
    Variable* i = program_.incidental("i", program_.sizeType());
    out.push_back(forEachIndex(
        program_, i, 0, program_.value(count),
        program_.node(ExprKind::ConstructAt, elements->type,
                      {program_.binary(Operator::Add, program_.value(elements), program_.value(i)), value})));
  }
  variableArrays_[decl] = {elements, count};
  return true;
}

std::pair<Expr*, Expr*> BodyImporter::variableArrayIn(const clang::Expr* source) {
  const auto* named = source != nullptr ? dyn_cast<clang::DeclRefExpr>(source->IgnoreParens()) : nullptr;
  const auto found = variableArrays_.find(named != nullptr ? named->getDecl() : nullptr);
  if (found == variableArrays_.end()) return {};
  return {program_.value(found->second.first, locate(source)), program_.value(found->second.second)};
}

Expr* BodyImporter::useOfVariableArray(const clang::Expr* source) {
  const auto* decay = dyn_cast<clang::ImplicitCastExpr>(source);
  const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(source);
  const clang::Expr* operand =
      decay != nullptr && decay->getCastKind() == clang::CK_ArrayToPointerDecay ? decay->getSubExpr()
      : size != nullptr && size->getKind() == clang::UETT_SizeOf && !size->isArgumentType()
          ? size->getArgumentExpr()
          : nullptr;
  const auto [elements, count] = variableArrayIn(operand);
  if (elements == nullptr || decay != nullptr) return elements;
  const clang::QualType element = context_.getAsArrayType(operand->getType())->getElementType();
  return program_.binary(Operator::Multiply, count,
                         program_.literal(count->type, context_.getTypeSizeInChars(element).getQuantity()));
}

}  // namespace inlay::frontend
