// Lists, deques, maps, sets and their iterators, as the arrays and pointers of builtins/inlay/containers.hpp.
#include "frontend/import/body.hpp"
#include "frontend/library/library.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

bool hasKeys(LibraryClass kind) { return kind == LibraryClass::Sorted || kind == LibraryClass::Hashed; }

/// The comparison, hash or equality of a map or a set, if it has members.
clang::QualType policyWithState(const clang::CXXRecordDecl* container) {
  const auto arguments =
      llvm::cast<clang::ClassTemplateSpecializationDecl>(container)->getTemplateArgs().asArray();
  for (const clang::TemplateArgument& argument :
       arguments.drop_back().take_back(classify(container) == LibraryClass::Hashed ? 2 : 1)) {
    const clang::CXXRecordDecl* policy = argument.getAsType()->getAsCXXRecordDecl();
    if (policy == nullptr || !policy->isEmpty()) return argument.getAsType();
  }
  return {};
}

}  // namespace

Expr* BodyImporter::asElement(Expr* place, const clang::Expr* source) {
  if (!place->isPlace || source->isGLValue()) return place;
  return classify(source->getType()) == LibraryClass::BitReference ? program_.addressOf(place)
                                                                   : program_.load(place);
}

Expr* BodyImporter::refuseChange(const clang::Expr* source, const clang::CXXMethodDecl* member) {
  return error(source, quote(importer_.displayName(member)) + " is not supported on the device",
               "device code can read and copy such a container; build it on the host, or use a std::vector");
}

Expr* BodyImporter::keyedCall(const std::string& name, const clang::CXXMethodDecl* member,
                              std::vector<Expr*> operands, const clang::Expr* source) {
  const clang::QualType container = tagType(member->getParent());
  if (const clang::QualType policy = policyWithState(member->getParent()); !policy.isNull())
    return error(
        source, "the device cannot look up keys with " + quote(importer_.spell(policy)) + ", which has state",
        "use a functor without members");
  std::vector<clang::QualType> types = {container, elementOf(container)};
  if (!llvm::isa<clang::CXXConstructorDecl>(member)) types.push_back(source->getType());
  types.push_back(deviceRange(container));
  types.push_back(member->getParamDecl(0)->getType().getNonReferenceType().getUnqualifiedType());
  return callBuiltin("keyed_" + name, types, std::move(operands), source);
}

Expr* BodyImporter::nodeContainerMethod(const clang::CallExpr* source, const clang::CXXMethodDecl* method,
                                        Expr* object, Arguments arguments) {
  const LibraryClass kind = classify(method->getParent());
  const clang::QualType own = deviceRange(tagType(method->getParent()));
  if (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator()) {
    const clang::QualType from =
        method->isMoveAssignmentOperator() ? own : context_.getLValueReferenceType(own.withConst());
    Expr* call = callBuiltin("assign_container", {own, from}, {object, expr(arguments[0])}, source);
    call->runsRightToLeft = llvm::isa<clang::CXXOperatorCallExpr>(source);
    return call;
  }
  const std::string name =
      method->getOverloadedOperator() == clang::OO_Subscript ? "subscript" : simpleName(method).str();
  if (hasKeys(kind) && llvm::is_contained({"find", "contains", "count", "lower_bound", "upper_bound",
                                           "equal_range", "at", "subscript"},
                                          name))
    return keyedCall(name, method, {object, expr(arguments[0])}, source);
  if (kind == LibraryClass::Hashed && !arguments.empty()) return refuseChange(source, method);
  if (kind == LibraryClass::Hashed) object = program_.member(object, object->type->record->fields[0]);
  return spanMethod(source, method, object, arguments);
}

Expr* BodyImporter::nodeContainerConstruct(const clang::CXXConstructExpr* source) {
  const clang::CXXConstructorDecl* constructor = source->getConstructor();
  const Arguments arguments =
      Arguments(source->getArgs(), source->getNumArgs()).take_while([](const clang::Expr* argument) {
        return !argument->isDefaultArgument();
      });
  if (arguments.empty() || constructor->isCopyOrMoveConstructor())
    return constructLike(source, deviceRange(tagType(constructor->getParent())));
  if (!hasKeys(classify(constructor->getParent()))) return vectorConstruct(source);
  if (arguments.size() != 1 || classify(arguments[0]->getType()) != LibraryClass::Span)
    return refuseChange(source, constructor);
  return keyedCall("from", constructor, exprs(arguments), source);
}

Expr* BodyImporter::bitOperation(const clang::CallExpr* source, Expr* reference, Arguments arguments) {
  const clang::FunctionDecl* callee = source->getDirectCallee();
  Expr* bit = program_.deref(asValue(reference));
  if (llvm::isa<clang::CXXConversionDecl>(callee)) return program_.load(bit);
  if (callee->getOverloadedOperator() == clang::OO_Tilde) return program_.negation(program_.load(bit));
  if (simpleName(callee) == "flip") return program_.assign(bit, program_.number(1), Operator::BitXor);
  if (arguments.size() != 1 || !callee->isOverloadedOperator())
    return error(source, quote(importer_.displayName(callee)) +
                             " of a std::vector<bool> is not supported on the device");
  Expr* other = asValue(expr(arguments[0]));
  if (other->type->is(TypeKind::Pointer)) other = program_.load(program_.deref(other));
  if (callee->getOverloadedOperator() == clang::OO_Equal)
    return program_.temporary(program_.addressOf(program_.assign(bit, other)));
  return program_.binary(callee->getOverloadedOperator() == clang::OO_Less ? Operator::Less : Operator::Equal,
                         program_.load(bit), other);
}

Expr* BodyImporter::iteratorOperation(const clang::CallExpr* source, Expr* first, Arguments arguments) {
  const clang::OverloadedOperatorKind op = source->getDirectCallee()->getOverloadedOperator();
  if (op == clang::OO_Arrow) return asValue(first);
  if (op == clang::OO_Star) return asElement(program_.deref(asValue(first)), source);
  if (op == clang::OO_PlusPlus || op == clang::OO_MinusMinus) {
    Expr* step = program_.increment(asPlace(first));
    step->isPlace = arguments.empty();
    step->op = op == clang::OO_PlusPlus ? (step->isPlace ? Operator::PreIncrement : Operator::PostIncrement)
                                        : (step->isPlace ? Operator::PreDecrement : Operator::PostDecrement);
    return step;
  }
  Expr* second = asValue(expr(arguments[0]));
  if (op == clang::OO_Subscript) return asElement(program_.index(asValue(first), second), source);
  if (op == clang::OO_Spaceship)
    return error(source, "'<=>' of these iterators is not supported on the device");
  const clang::BinaryOperatorKind kind = clang::BinaryOperator::getOverloadedOpcode(op);
  if (clang::BinaryOperator::isAssignmentOp(kind))
    return program_.assign(asPlace(first), second, binaryOperator(kind));
  const Type* type = importer_.type(source->getType())->unqualified;
  Expr* result = program_.node(ExprKind::Binary, type, {asValue(first), second});
  result->op = binaryOperator(kind);
  result->isImplicit = true;
  return result;
}

Expr* BodyImporter::nodeIteratorCall(const clang::CallExpr* source, const clang::FunctionDecl* callee) {
  if (!importer_.unit->isLibrary(callee)) return nullptr;
  Arguments arguments(source->getArgs(), source->getNumArgs());
  const auto* access = llvm::dyn_cast<clang::CXXMemberCallExpr>(source);
  const auto is = [](LibraryClass kind) {
    return [=](const clang::Expr* operand) { return classify(operand->getType()) == kind; };
  };
  const clang::Expr* first = access != nullptr    ? access->getImplicitObjectArgument()
                             : !arguments.empty() ? arguments[0]
                                                  : nullptr;
  const bool isOperation = first != nullptr && (access != nullptr || callee->isOverloadedOperator());
  const Arguments rest = access != nullptr || first == nullptr ? arguments : arguments.drop_front();
  if (isOperation && is(LibraryClass::BitReference)(first)) return bitOperation(source, expr(first), rest);
  if (access != nullptr && is(LibraryClass::NodeIterator)(first)) {
    // A checked iterator is no more than the one inside it. Algorithms ask the second only to take a short
    // cut.
    if (simpleName(callee) == "base") return asPlace(expr(first));
    if (simpleName(callee) == "_M_can_advance") return program_.boolean(false);
  }
  const bool addsToNumber =
      isOperation && first->getType()->isIntegerType() && llvm::any_of(rest, is(LibraryClass::NodeIterator));
  if (isOperation && callee->isOverloadedOperator() &&
      (addsToNumber || is(LibraryClass::NodeIterator)(first)))
    return iteratorOperation(source, expr(first), rest);
  if (!callee->isInStdNamespace() || llvm::none_of(arguments, is(LibraryClass::NodeIterator))) return nullptr;
  const std::string name = "stepwise_" + simpleName(callee).str();
  std::vector<clang::QualType> types;
  for (const clang::Expr* argument : arguments) {
    const clang::QualType type = argument->getType().getUnqualifiedType();
    types.push_back(is(LibraryClass::NodeIterator)(argument) ? elementOf(type) : type);
  }
  const clang::FunctionDecl* own = importer_.unit->builtin(name, types);
  return own != nullptr && own->getNumParams() == arguments.size()
             ? callBuiltin(name, types, exprs(arguments), source)
             : nullptr;
}

}  // namespace inlay::frontend
