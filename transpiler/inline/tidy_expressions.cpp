#include "inline/tidy_expressions.hpp"

#include <bit>

#include "ir/evaluate.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

bool isZero(const Expr* value) {
  if (value->is(ExprKind::Aggregate))
    return value->field == nullptr && std::ranges::all_of(value->operands, isZero);
  if (value->isCast(CastKind::Convert) && value->type->isArithmetic()) return isZero(value->operand());
  const bool isNumber = value->is(ExprKind::Literal) && value->integer == 0 &&
                        std::bit_cast<std::uint64_t>(value->floating) == 0;
  return isNumber || value->is(ExprKind::Zero) || value->is(ExprKind::Uninitialized);
}

bool isBoolean(const Expr* expr) { return expr->type->is(TypeKind::Bool); }

class ExpressionTidier {
 public:
  ExpressionTidier(Program& program, Usage& usage) : program_(program), usage_(usage) {}

  bool changed = false;

  Expr* visit(Expr* expr) {
    for (Expr*& operand : expr->operands) operand = visit(operand);
    return settle(expr);
  }

 private:
  Expr* settle(Expr* expr) {
    retype(*expr);
    Expr* better = rewrite(*expr);
    if (better == nullptr) return expr;
    changed = true;
    if (better->location.file == nullptr) better->location = expr->location;
    if (better->regions == Regions()) better->regions = expr->regions;
    return settle(better);
  }

  void retype(Expr& expr) {
    const Expr* first = expr.operands.empty() ? nullptr : expr.operand();
    switch (expr.kind) {
      case ExprKind::Variable: expr.type = expr.variable->type->withoutReference(); break;
      case ExprKind::Member: expr.type = program_.memberType(first->type, *expr.field); break;
      case ExprKind::Index:
      case ExprKind::Deref: expr.type = first->type->element; break;
      case ExprKind::AddressOf: expr.type = program_.pointerTo(first->type); break;
      case ExprKind::Load: expr.type = program_.unqualified(first->type); break;
      case ExprKind::Temporary: expr.type = first->type; break;
      case ExprKind::Comma: expr.type = expr.operand(1)->type; break;
      case ExprKind::Conditional:
        expr.type = expr.operand(losesQualifiers(expr.operand(2)->type, expr.operand(1)->type) ? 2 : 1)->type;
        break;
      case ExprKind::Binary:
        if (expr.type->is(TypeKind::Pointer))
          expr.type = expr.operand(first->type->is(TypeKind::Pointer) ? 0 : 1)->type;
        break;
      case ExprKind::Cast:
        if (expr.cast == CastKind::Decay) expr.type = program_.pointerTo(first->type->element);
        if (expr.cast != CastKind::ToBase && expr.cast != CastKind::ToDerived) break;
        expr.type =
            expr.isPlace
                ? program_.qualifiedLike(expr.type, first->type)
                : program_.pointerTo(program_.qualifiedLike(expr.type->element, first->type->element));
        break;
      default: break;
    }
  }

  bool isPure(const Expr* expr) { return usage_.effects(expr).isPure(); }

  /// Null if there is nothing to improve.
  Expr* rewrite(Expr& expr) {
    if (Expr* folded = fold(expr)) return folded;
    Expr* first = expr.operands.empty() ? nullptr : expr.operand();
    switch (expr.kind) {
      case ExprKind::Deref:
        if (first->is(ExprKind::AddressOf)) return first->operand();
        if (first->isCast(CastKind::Decay))
          return program_.index(first, program_.literal(program_.intType(), 0));
        if (first->isCast(CastKind::ToBase) || first->isCast(CastKind::ToDerived) ||
            first->isCast(CastKind::Qualify)) {
          return program_.cast(first->cast, settle(program_.deref(first->operand())), expr.type,
                               first->isImplicit);
        }
        if (first->is(ExprKind::Binary) && first->op == Operator::Add &&
            first->operand()->type->is(TypeKind::Pointer)) {
          return program_.index(first->operand(0), first->operand(1));
        }
        return nullptr;
      case ExprKind::Index:
        return first->isCast(CastKind::Decay) ? program_.index(first, expr.operand(1)) : nullptr;
      case ExprKind::AddressOf: return first->is(ExprKind::Deref) ? first->operand() : nullptr;
      case ExprKind::Load: return load(*first);
      case ExprKind::Cast: return cast(expr, *first);
      case ExprKind::Comma: return isPure(first) ? expr.operand(1) : nullptr;
      case ExprKind::Unary: {
        const bool isInvertible =
            first->op == Operator::Not ||
            (isComparison(first->op) && !first->operand()->type->is(TypeKind::Floating));
        return expr.op == Operator::Not && isInvertible ? program_.negation(first) : nullptr;
      }
      case ExprKind::Call:
        dropCopies(expr);
        for (std::size_t i = 0; i < expr.operands.size(); ++i)
          keepConst(expr.operands[i], expr.function->parameters[i]->type);
        return nullptr;
      case ExprKind::Binary: return binary(expr);
      case ExprKind::Logical: return logical(expr);
      case ExprKind::Conditional:
        if (const std::optional<Int> known = constantValue(first)) return expr.operand(*known != 0 ? 1 : 2);
        if (isBoolean(&expr) && constantValue(expr.operand(1)) == 1)
          return program_.binary(Operator::Or, first, expr.operand(2));
        if (isBoolean(&expr) && constantValue(expr.operand(2)) == 0)
          return program_.binary(Operator::And, first, expr.operand(1));
        return nullptr;
      case ExprKind::Aggregate:
        if (expr.type->is(TypeKind::Array) && expr.operands.size() > kLongestZeroRun && isSimple(expr.type)) {
          while (!expr.operands.empty() && isZero(expr.operands.back())) expr.operands.pop_back();
        }
        return nullptr;
      default: return nullptr;
    }
  }

  /// Arithmetic that the user wrote stays as written, but a condition that is constant is worth nothing.
  Expr* fold(Expr& expr) {
    if (expr.operands.empty() || expr.is(ExprKind::Load)) return nullptr;
    const auto isUsers = [](const Expr* part) {
      return part->variable != nullptr || part->type->is(TypeKind::Enum) ||
             (part->is(ExprKind::Literal) && !part->text.empty() && part->location.inUserCode());
    };
    const std::optional<Int> value = constantValue(&expr);
    if (!value || (anyExpr(&expr, isUsers) && (!isBoolean(&expr) || expr.is(ExprKind::Cast)))) return nullptr;
    const bool keepsSpelling =
        expr.is(ExprKind::Cast) && expr.operand()->is(ExprKind::Literal) && expr.operand()->integer == *value;
    return keepsSpelling && !isBoolean(&expr) && !isBoolean(expr.operand())
               ? nullptr
               : program_.literal(expr.type, *value, expr.location);
  }

  Expr* load(Expr& place) {
    if (!isSimple(place.type)) return nullptr;
    const auto loaded = [&](std::size_t position) { return settle(program_.load(place.operand(position))); };
    if (place.is(ExprKind::Temporary))
      return place.operand()->is(ExprKind::Uninitialized) ? program_.node(ExprKind::Zero, place.type, {})
                                                          : place.operand();
    if (place.is(ExprKind::Conditional)) return program_.conditional(place.operand(0), loaded(1), loaded(2));
    if (place.is(ExprKind::Comma)) return program_.comma(place.operand(0), loaded(1));
    if (place.isCast(CastKind::Qualify) && !place.operand()->type->isVolatile) return loaded(0);
    if (!place.is(ExprKind::Member) || !place.operand()->is(ExprKind::Temporary) || place.field->bitWidth)
      return nullptr;
    const Expr* whole = place.operand()->operand();
    if (!whole->is(ExprKind::Aggregate) || whole->field != nullptr || !isPure(whole)) return nullptr;
    const Record& record = *whole->type->record;
    Expr* part = whole->operand(record.bases.size() +
                                (std::ranges::find(record.fields, place.field) - record.fields.begin()));
    return part->is(ExprKind::Uninitialized) ? nullptr : part;
  }

  Expr* cast(Expr& expr, Expr& operand) {
    switch (expr.cast) {
      case CastKind::Qualify:
        if (operand.isCast(CastKind::Qualify))
          return program_.cast(CastKind::Qualify, operand.operand(), expr.type);
        return losesQualifiers(operand.type, expr.type) ? nullptr : &operand;
      case CastKind::ToDerived:
        return operand.isCast(CastKind::ToBase) && isSimilar(operand.operand()->type, expr.type)
                   ? operand.operand()
                   : nullptr;
      case CastKind::ToBase:
        if (expr.isPlace || !operand.is(ExprKind::AddressOf)) return nullptr;
        return program_.addressOf(program_.cast(CastKind::ToBase, operand.operand(), expr.type->element));
      case CastKind::Reinterpret:
        if (!operand.isCast(CastKind::Reinterpret) || expr.isPlace || !expr.type->is(TypeKind::Pointer))
          return nullptr;
        return isSimilar(operand.operand()->type, expr.type) ? program_.convert(operand.operand(), expr.type)
                                                             : nullptr;
      case CastKind::Convert: {
        if (operand.type == expr.type && !operand.isPlace) return &operand;
        const bool isAddress = operand.is(ExprKind::AddressOf) || operand.isCast(CastKind::Decay);
        if (isBoolean(&expr) && isAddress && isPure(&operand)) return program_.boolean(true);
        if (isBoolean(&expr) && operand.is(ExprKind::Literal) && !operand.type->is(TypeKind::Floating))
          return program_.boolean(operand.integer != 0);
        // Widening an integer loses nothing, so a conversion after it can start from the original.
        if (!operand.isCast(CastKind::Convert) || !operand.type->is(TypeKind::Integer) ||
            !expr.type->isArithmetic())
          return nullptr;
        const Type* original = operand.operand()->type;
        const bool keepsValue =
            original->count < operand.type->count && (operand.type->isSigned || !original->isSigned);
        const bool keepsBits = original->count <= operand.type->count && expr.type->isIntegral() &&
                               expr.type->count <= operand.type->count;
        return original->isIntegral() && (keepsValue || keepsBits)
                   ? program_.cast(CastKind::Convert, operand.operand(), expr.type, expr.isImplicit)
                   : nullptr;
      }
      default: return nullptr;
    }
  }

  Expr* binary(Expr& expr) {
    using enum Operator;
    Expr* left = expr.operand(0);
    Expr* right = expr.operand(1);
    const bool addsNothing = (expr.op == Add || expr.op == Subtract) && constantValue(right) == 0 &&
                             (!right->location.inUserCode() || !expr.location.inUserCode());
    if ((left->type->is(TypeKind::Pointer) && expr.type->is(TypeKind::Pointer) &&
         constantValue(right) == 0) ||
        (addsNothing && left->type == expr.type))
      return left;
    // As `back()` has it: `first + 4 - 1`.
    if (expr.op == Subtract && expr.type->is(TypeKind::Pointer) && left->is(ExprKind::Binary) &&
        left->op == Add && !expr.location.inUserCode() && left->operand()->type->is(TypeKind::Pointer)) {
      const std::optional<Int> ahead = constantValue(left->operand(1));
      const std::optional<Int> back = constantValue(right);
      if (ahead && back && *back >= 0 && *back <= *ahead && *ahead <= INT32_MAX)
        return program_.binary(Add, left->operand(), program_.number(*ahead - *back));
    }
    if (!isComparison(expr.op)) return nullptr;
    if (const std::optional<Int> number = constantValue(right);
        number && *number >= 0 && *number <= INT32_MAX && !expr.location.inUserCode() &&
        left->isCast(CastKind::Convert) && left->type->is(TypeKind::Integer) && left->type->count > 32 &&
        left->operand()->type->is(TypeKind::Integer) && left->operand()->type->count < 32 &&
        !left->operand()->type->isSigned)
      return program_.binary(expr.op, program_.convert(left->operand(), program_.intType()),
                             program_.number(*number));
    // nvcc warns of these.
    const auto isUnsigned = [](const Expr* side) {
      const Type* type = side->isCast(CastKind::Convert) && side->operand()->type->count < side->type->count
                             ? side->operand()->type
                             : side->type;
      return type->isIntegral() && side->type->isIntegral() && !type->isSigned;
    };
    if (isUnsigned(left) && constantValue(right) == 0 && (expr.op == Less || expr.op == GreaterEqual))
      return program_.comma(discarded(left), program_.boolean(expr.op != Less));
    if (isUnsigned(right) && constantValue(left) == 0 && (expr.op == Greater || expr.op == LessEqual))
      return program_.comma(discarded(right), program_.boolean(expr.op != Greater));
    const auto enumIn = [](const Expr* side) {
      return side->isCast(CastKind::Convert) && side->isImplicit ? side->operand()->type->enumeration
                                                                 : nullptr;
    };
    if (enumIn(left) != nullptr && enumIn(left) == enumIn(right))
      return program_.binary(expr.op, left->operand(), right->operand());
    return nullptr;
  }

  /// A pointer need not lose its const on the way to a parameter that has it.
  void keepConst(Expr*& pointer, const Type* parameter) {
    if (pointer->isPlace || !parameter->is(TypeKind::Pointer) || !pointer->type->is(TypeKind::Pointer))
      return;
    if (pointer->is(ExprKind::Binary)) {
      keepConst(pointer->operands[0], parameter);
      retype(*pointer);
    } else if (pointer->isCast(CastKind::Qualify) && !losesQualifiers(pointer->operand()->type, parameter)) {
      pointer = pointer->operand();
    }
  }

  /// A callee that only reads can have the original.
  void dropCopies(Expr& call) {
    const auto isCopy = [](const Expr* argument) {
      return argument->is(ExprKind::Temporary) && argument->operand()->is(ExprKind::Load) &&
             isSimple(argument->type) && mayStandForCopy(*argument->operand()->operand());
    };
    if (std::ranges::none_of(call.operands, isCopy) || call.isPlace || !usage_.onlyBorrows(*call.function) ||
        !isPure(&call))
      return;
    for (Expr*& argument : call.operands) {
      if (isCopy(argument) && argument->type->record != nullptr) argument = argument->operand()->operand();
    }
  }

  Expr* discarded(Expr* value) { return program_.convert(value, program_.voidType()); }

  Expr* logical(Expr& expr) {
    const Int neutral = expr.op == Operator::And ? 1 : 0;
    if (const std::optional<Int> left = constantValue(expr.operand(0)))
      return expr.operand(*left == neutral ? 1 : 0);
    const std::optional<Int> right = constantValue(expr.operand(1));
    if (right == neutral) return expr.operand(0);
    return right && isPure(expr.operand(0)) ? expr.operand(1) : nullptr;
  }

  static constexpr std::size_t kLongestZeroRun = 8;
  Program& program_;
  Usage& usage_;
};

}  // namespace

bool simplify(Program& program, Usage& usage, Expr*& root) {
  ExpressionTidier simplifier(program, usage);
  root = simplifier.visit(root);
  return simplifier.changed;
}

}  // namespace inlay
