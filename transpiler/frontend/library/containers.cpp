// The members of the library classes that have a device form of their own.
#include "frontend/import/body.hpp"
#include "frontend/library/library.hpp"
#include "frontend/library/ownership.hpp"
#include "ir/clone.hpp"
#include "support/text.hpp"

namespace inlay::frontend {

Expr* BodyImporter::libraryMethod(const clang::CallExpr* source, const clang::CXXMethodDecl* method,
                                  Expr* object, Arguments arguments) {
  const LibraryClass kind = classify(method->getParent());
  if (isDeviceVector(method->getParent())) return nullptr;
  if ((isSpanLike(kind) || hasNodes(kind)) && simpleName(method) == "_M_base") return object;
  if (isSpanLike(kind)) return spanMethod(source, method, object, arguments);
  if (hasNodes(kind)) return nodeContainerMethod(source, method, object, arguments);
  if (kind != LibraryClass::SmartPointer && kind != LibraryClass::Function) return nullptr;
  if (const clang::QualType owner = ownerFor(importer_, tagType(method->getParent())); !owner.isNull()) {
    if (Expr* change = ownerMethod(source, method, owner, object, arguments)) return change;
    object = program_.member(object, object->type->record->fields[0]);
  }
  const Type* type = importer_.type(source->getType());
  const clang::OverloadedOperatorKind op = method->getOverloadedOperator();
  if (op == clang::OO_Call) return callTarget(source, object, arguments);
  if (op == clang::OO_Arrow || simpleName(method) == "get") return program_.load(object);
  if (op == clang::OO_Star) return program_.deref(program_.load(object));
  if (op == clang::OO_Subscript) return program_.index(program_.load(object), expr(arguments[0]));
  if (llvm::isa<clang::CXXConversionDecl>(method)) return program_.convert(program_.load(object), type);
  const bool copies = op == clang::OO_Equal && method->getParamDecl(0)->getType()->isLValueReferenceType();
  if (copies && isSimilar(importer_.type(arguments[0]->getType()), object->type))
    return program_.assign(object, asValue(expr(arguments[0])));
  if (op == clang::OO_Equal && arguments[0]->getType()->isNullPtrType())
    return after(arguments[0], program_.assign(object, program_.literal(object->type, 0)));
  if (simpleName(method) == "swap" && kind == LibraryClass::SmartPointer)
    return callBuiltin("swap", context_.getPointerType(elementOf(tagType(method->getParent()))),
                       {object, asPlace(expr(arguments[0]))}, source);
  if (simpleName(method) == "reset" && (arguments.empty() || arguments[0]->isDefaultArgument()))
    return program_.convert(program_.assign(object, program_.literal(object->type, 0)), type);
  // Moving, or converting to a base.
  const clang::QualType from = op == clang::OO_Equal ? arguments[0]->getType() : clang::QualType();
  if (kind == LibraryClass::SmartPointer && !from.isNull() && classify(from) == kind)
    return program_.assign(object, pointerIn(arguments[0], method->getParamDecl(0)->getType(),
                                             object->type->unqualified, source));
  if (kind == LibraryClass::Function)
    return error(source, quote(importer_.displayName(method)) + " is not supported on the device");
  return error(source,
               quote(importer_.displayName(method)) +
                   " is not supported on the device, which does not know who else owns the host's objects",
               "use get() and a raw pointer");
}

Expr* BodyImporter::callTarget(const clang::CallExpr* source, Expr* function, Arguments arguments) {
  const auto [importer, interface] = importer_.linker.recordDecls.at(function->type->element->record);
  std::vector<Expr*> operands = {program_.deref(program_.load(function))};
  llvm::append_range(operands, exprs(arguments));
  Expr* call =
      directCall(importer->function(importer->unit->lookUp(interface, "operator()").at(0)->getAsFunction()),
                 std::move(operands), source);
  if (call->is(ExprKind::Call)) call->kind = ExprKind::VirtualCall;
  return call;
}

Expr* BodyImporter::spanMethod(const clang::CallExpr* source, const clang::CXXMethodDecl* method,
                               Expr* object, Arguments arguments) {
  static const std::map<std::string_view, const char*> kBuiltins = {{"size", "size"},
                                                                    {"size_bytes", "size_bytes"},
                                                                    {"empty", "empty"},
                                                                    {"data", "begin"},
                                                                    {"begin", "begin"},
                                                                    {"cbegin", "begin"},
                                                                    {"rend", "begin"},
                                                                    {"crend", "begin"},
                                                                    {"end", "end"},
                                                                    {"cend", "end"},
                                                                    {"rbegin", "end"},
                                                                    {"crbegin", "end"},
                                                                    {"operator[]", "element"},
                                                                    {"at", "at"},
                                                                    {"front", "front"},
                                                                    {"back", "back"},
                                                                    {"first", "first"},
                                                                    {"last", "last"},
                                                                    {"subspan", "subspan"}};
  const bool isVector = classify(method->getParent()) == LibraryClass::Vector;
  std::string name = method->getNameAsString();
  if (!kBuiltins.contains(name) && hasNodes(classify(method->getParent())))
    return refuseChange(source, method);
  if (name == "operator=" && !isVector) return program_.assign(object, asValue(expr(arguments[0])));
  if (!kBuiltins.contains(name)) {
    Expr* change = isVector ? vectorMethod(source, method, object, arguments) : nullptr;
    return change != nullptr
               ? change
               : error(source, quote(importer_.displayName(method)) + " is not supported on the device");
  }
  name = kBuiltins.at(name);
  std::vector<Expr*> operands = {object};
  llvm::append_range(operands, exprs(arguments));
  if (const clang::TemplateArgumentList* counts = method->getTemplateSpecializationArgs()) {
    for (const clang::TemplateArgument& count : counts->asArray())
      operands.push_back(program_.literal(program_.sizeType(), count.getAsIntegral().getZExtValue()));
  }
  const clang::QualType range = tagType(method->getParent());
  const bool isView = classify(range) == LibraryClass::Span;
  const clang::QualType own = importer_.builtinClass(isView ? "span" : "vector", elementOf(range));
  Expr* result = asElement(callBuiltin(name, {elementOf(range), own}, std::move(operands), source), source);

  if (!result->type->is(TypeKind::Pointer) || result->isPlace) return result;
  // A reverse iterator is a record round the iterator at which it starts, and C++23's constant one is round
  // either.
  const std::function<Expr*(const Type*)> wrapped = [&](const Type* type) {
    if (type->record == nullptr) return result;
    Expr* outer = program_.node(ExprKind::Aggregate, type->unqualified, {});
    for (const Base& base : type->record->bases)
      outer->operands.push_back(blank(program_.typeOf(base.record), true));
    outer->operands.push_back(wrapped(type->record->fields.at(0)->type));
    return outer;
  };
  return wrapped(importer_.type(source->getType()));
}

Expr* BodyImporter::libraryConstruct(const clang::CXXConstructExpr* source) {
  const LibraryClass kind = classify(source->getConstructor()->getParent());
  if (kind == LibraryClass::Vector) return vectorConstruct(source);
  if (kind == LibraryClass::Span) return spanConstruct(source);
  if (hasNodes(kind)) return nodeContainerConstruct(source);
  if (kind == LibraryClass::NodeIterator || kind == LibraryClass::BitReference) {
    // The second argument of a checked iterator is its container.
    return source->getNumArgs() == 1 ||
                   (source->getNumArgs() == 2 &&
                    simpleName(source->getConstructor()->getParent()) == "_Safe_iterator")
               ? asValue(expr(source->getArg(0)))
           : source->getNumArgs() == 0
               ? blank(importer_.type(tagType(source->getConstructor()->getParent())), true)
               : error(source, "this use of a container's iterator is not supported on the device");
  }
  if (kind != LibraryClass::Iterator && kind != LibraryClass::SmartPointer && kind != LibraryClass::Function)
    return nullptr;
  if (const clang::QualType owner = ownerFor(importer_, tagType(source->getConstructor()->getParent()));
      !owner.isNull())
    return ownerConstruct(source, owner);

  const Type* type =
      importer_.type(source->getType()->getBaseElementTypeUnsafe()->getCanonicalTypeInternal());
  if (source->getNumArgs() == 0) return program_.literal(type, 0);
  const clang::Expr* from = source->getArg(0);
  if (from->getType()->isNullPtrType()) return after(from, program_.literal(type, 0));
  if (kind == LibraryClass::Iterator) return asValue(expr(from));
  if (kind == LibraryClass::Function) {
    if (source->getConstructor()->isCopyOrMoveConstructor()) return asValue(expr(from));
    if (classify(from->getType()) == LibraryClass::Function)
      return error(source, "a std::function cannot hold one of another signature on the device",
                   "wrap it in a lambda that holds a reference to it");
    return error(source,
                 "a function that is only called through a pointer from the host cannot make a std::function",
                 "take the callable as a template parameter, or as auto");
  }
  if (classify(from->getType()) != LibraryClass::SmartPointer || source->getNumArgs() > 1) {
    return error(
        source, "this smart pointer cannot take ownership on the device",
        "make it with no deleter, in a function that is not only called through a pointer from the host");
  }
  return pointerIn(from, source->getConstructor()->getParamDecl(0)->getType(), type, source);
}

Expr* BodyImporter::pointerIn(const clang::Expr* from, clang::QualType parameter, const Type* type,
                              const clang::Expr* source) {
  if (!ownerFor(importer_, from->getType()).isNull())
    return error(source, "this smart pointer may own what device code has made, and its new type cannot",
                 "convert the result of get()");
  Expr* pointer = expr(from);
  const bool moves = parameter->isRValueReferenceType() && !pointer->is(ExprKind::Temporary);
  pointer = moves
                ? callBuiltin("take", context_.getPointerType(elementOf(from->getType())), {pointer}, source)
                : asValue(pointer);
  return isSimilar(pointer->type, type) || pointer->is(ExprKind::Error)
             ? pointer
             : program_.cast(CastKind::ToBase, pointer, type);
}

Expr* BodyImporter::sharedArray(const clang::VarDecl* decl) {
  const auto* source = llvm::dyn_cast<clang::CXXConstructExpr>(decl->getInit()->IgnoreImplicit());
  if (source == nullptr) return expr(decl->getInit());
  const Type* type = program_.unqualified(importer_.type(decl->getType()));
  const Type* element = type->record->fields[0]->type->element;
  Expr* count = expr(source->getArg(0));
  Variable* array =
      program_.add(Variable{.name = importer_.identifier(decl, "shared"),
                            .type = program_.intern({.kind = TypeKind::Array, .element = element}),
                            .location = importer_.locate(decl),
                            .storage = Storage::Shared,
                            .value = clone(program_, count)});
  return program_.node(
      ExprKind::Aggregate, type,
      {program_.cast(CastKind::Decay, program_.place(array, array->location), program_.pointerTo(element)),
       count});
}

Expr* BodyImporter::spanConstruct(const clang::CXXConstructExpr* source) {
  const clang::QualType spanType = tagType(source->getConstructor()->getParent());
  const Type* type = importer_.type(spanType);
  const clang::QualType element = elementOf(spanType);
  if (source->getNumArgs() == 0) return blank(type, true);
  if (isSharedArray(source->getConstructor()->getParent()))
    return error(source, "an inlay::SharedArray must be declared as a local variable",
                 "declare it as  inlay::SharedArray<T> name(count);");
  const auto spanOver = [&](Expr* data, Expr* size) {
    return program_.node(ExprKind::Aggregate, type, {data, size});
  };
  const clang::QualType fromType = source->getArg(0)->getType();
  Expr* from = expr(source->getArg(0));
  if (from->is(ExprKind::Error)) return error(source, *from->problem);

  if (source->getNumArgs() == 2 && from->type->is(TypeKind::Pointer)) {
    Expr* limit = asValue(expr(source->getArg(1)));
    if (limit->type->is(TypeKind::Pointer))
      return callBuiltin("between", element, {asValue(from), limit}, source);
    if (limit->type->isIntegral()) return spanOver(asValue(from), limit);
  } else if (isSpanLike(classify(fromType))) {
    if (from->type->unqualified == type) return asValue(from);
    return callBuiltin("view", {element, deviceRange(fromType)}, {from}, source);
  } else if (classify(fromType) == LibraryClass::Array) {
    from = program_.member(asPlace(from), from->type->record->fields.at(0));
    if (!from->type->is(TypeKind::Array)) return after(source->getArg(0), blank(type, true));
  }
  if (from->type->is(TypeKind::Array) && source->getNumArgs() == 1) {
    return spanOver(program_.cast(CastKind::Decay, from, program_.pointerTo(from->type->element)),
                    program_.literal(program_.sizeType(), from->type->count));
  }
  return error(source, "a span cannot be made from " + quote(importer_.spell(fromType)) + " on the device",
               "pass its data() and size()");
}

}  // namespace inlay::frontend
