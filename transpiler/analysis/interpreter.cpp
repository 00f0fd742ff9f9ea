#include "analysis/interpreter.hpp"

#include <array>
#include <cmath>

#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

using Real = decltype(Cell::floating);

constexpr std::size_t kDeepestCalls = 200;

bool isFloating(const Type* type) { return type->is(TypeKind::Floating); }

bool isTrue(const Cell& cell) { return cell.integer != 0 || cell.floating != 0 || cell.target != nullptr; }

template <class Number>
bool compare(Operator op, Number left, Number right) {
  switch (op) {
    case Operator::Less: return left < right;
    case Operator::Greater: return left > right;
    case Operator::LessEqual: return left <= right;
    case Operator::GreaterEqual: return left >= right;
    default: return (left == right) == (op == Operator::Equal);
  }
}

Int integerArithmetic(Operator op, Int left, Int right, const Type* type) {
  using enum Operator;
  if (type->count > 64) throw Interpreter::Unsupported();
  const std::optional<Int> exact = applyOperator(op, left, right, type);
  const bool overflows = exact && type->isSigned && op <= Divide && wrapTo(type, *exact) != *exact;
  if (!exact || overflows) throw Interpreter::Undefined();
  return wrapTo(type, *exact);
}

/// By the name without the suffix of `float`. A missing argument is 0.
const std::map<std::string, Real (*)(Real, Real, Real)> kMath = {
    {"fmax", [](Real a, Real b, Real) { return std::fmax(a, b); }},
    {"fmin", [](Real a, Real b, Real) { return std::fmin(a, b); }},
    {"fabs", [](Real a, Real, Real) { return std::fabs(a); }},
    {"sqrt", [](Real a, Real, Real) { return std::sqrt(a); }},
    {"hypot", [](Real a, Real b, Real) { return std::hypot(a, b); }},
    {"exp", [](Real a, Real, Real) { return std::exp(a); }},
    {"log", [](Real a, Real, Real) { return std::log(a); }},
    {"log1p", [](Real a, Real, Real) { return std::log1p(a); }},
    {"pow", [](Real a, Real b, Real) { return std::pow(a, b); }},
    {"copysign", [](Real a, Real b, Real) { return std::copysign(a, b); }},
    {"fma", [](Real a, Real b, Real c) { return std::fma(a, b, c); }},
    {"__fmul_rn", [](Real a, Real b, Real) { return a * b; }},
    {"__dmul_rn", [](Real a, Real b, Real) { return a * b; }},
    {"isnan", [](Real a, Real, Real) { return std::isnan(a) ? 1.0L : 0.0L; }},
    {"isinf", [](Real a, Real, Real) { return std::isinf(a) ? 1.0L : 0.0L; }},
    {"isfinite", [](Real a, Real, Real) { return std::isfinite(a) ? 1.0L : 0.0L; }}};

}  // namespace

bool isSamePlace(const Cell* one, const Cell* other) {
  return one == other || (one != nullptr && other != nullptr && one->array != nullptr &&
                          one->array == other->array && one->index == other->index);
}

void Cell::assign(const Cell& value) {
  if (isGiven) throw Interpreter::Unsupported();
  integer = value.integer;
  floating = value.floating;
  target = value.target;
  for (const auto& [field, member] : value.members) members[field].assign(member);
  for (const auto& [position, item] : value.elements) elements[position].assign(item);
}

void Interpreter::invent(Cell& cell, const Type* type, bool isGiven) {
  if (stepsLeft_-- == 0) throw Unsupported();
  cell.isGiven = isGiven;
  if (const Record* record = type->record) {
    if (record->is(RecordKind::Union) || !record->repeatedAncestors.empty()) throw Unsupported();
    for (const Base& base : record->bases) {
      const Type part{.kind = TypeKind::Record, .record = base.record};
      invent(cell, &part, isGiven);
    }
    for (const Field* field : record->fields) invent(cell.members[field->origin], field->type, isGiven);
  } else if (type->is(TypeKind::Array)) {
    for (std::size_t i = 0; i < type->count && !isGiven; ++i) invent(cell.elements[i], type->element, false);
  } else if (type->is(TypeKind::Pointer)) {
    // Its first element is made up when it is read, since the class may point to itself.
    Cell& array = cells_.emplace_back(Cell{.isGiven = true});
    cell.target = &cells_.emplace_back(Cell{.array = &array});
    if (const Record* set = setIn(type))
      array.integer = set->cases[cells_.size() * 7 / 3 % set->cases.size()]->tag;
  } else {
    invent_(cell, type);
  }
}

Cell& Interpreter::invented(const Type* type, bool isGiven) {
  Cell& cell = cells_.emplace_back();
  invent(cell, type, isGiven);
  return cell;
}

Cell& Interpreter::copyOf(const Cell& value) {
  Cell& cell = cells_.emplace_back();
  cell.assign(value);
  return cell;
}

Cell& Interpreter::element(Cell& array, Int index, const Type* type) {
  const auto [entry, isNew] = array.elements.try_emplace(index);
  entry->second.array = &array;
  entry->second.index = index;
  if (isNew && array.isGiven) invent(entry->second, type, true);
  return entry->second;
}

Cell& Interpreter::moved(Cell* from, Int distance, const Type* type) {
  if (from == nullptr) throw Undefined();
  if (from->array == nullptr && distance != 0) throw Unsupported();
  return from->array != nullptr ? element(*from->array, from->index + distance, type) : *from;
}

void Interpreter::initialize(Cell& target, const Type* type, const Expr& source) {
  if (type->isReference()) {
    target.target = &place(source);
  } else if (source.is(ExprKind::Construct) || source.is(ExprKind::Call)) {
    invoke(source, target);
  } else if (source.is(ExprKind::Aggregate)) {
    const Record* record = source.type->record;
    if (source.field != nullptr) throw Unsupported();
    for (std::size_t i = 0; i < source.operands.size(); ++i) {
      Cell& part = record == nullptr ? target.elements[i]
                   : i < record->bases.size()
                       ? target
                       : target.members[record->fields[i - record->bases.size()]->origin];
      initialize(part, source.operand(i)->type, *source.operand(i));
    }
  } else {
    target.assign(value(source));
  }
}

void Interpreter::invoke(const Expr& call, Cell& result) {
  const Function& callee = *call.function;
  Frame frame{{}, &result, callee.result};
  for (std::size_t i = 0; i < callee.parameters.size(); ++i) {
    Cell& argument = *(frame.variables[callee.parameters[i]] = &cells_.emplace_back());
    initialize(argument, callee.parameters[i]->type, *call.operand(i));
  }
  if (callee.self != nullptr) frame.variables[callee.self] = &cells_.emplace_back(Cell{.target = &result});
  if (frames_.size() > kDeepestCalls) throw Undefined();  // made-up objects may nest without end
  frames_.push_back(std::move(frame));
  if (callee.initializer != nullptr) initialize(result, callee.result, *callee.initializer);
  run(callee.body);
  frames_.pop_back();
}

Cell Interpreter::call(const Function& function, const std::vector<Cell*>& arguments) {
  Cell result;
  frames_ = {{{}, &result, function.result}};
  for (std::size_t i = 0; i < arguments.size(); ++i)
    frames_[0].variables[function.parameters[i]] = &cells_.emplace_back(Cell{.target = arguments[i]});
  run(function.body);
  return result;
}

Interpreter::Flow Interpreter::run(const Block& block, std::size_t first) {
  for (std::size_t i = first; i < block.size(); ++i) {
    if (const Flow flow = run(*block[i]); flow != Flow::Next) return flow;
  }
  return Flow::Next;
}

Interpreter::Flow Interpreter::loop(const Stmt& stmt) {
  for (bool isFirst = true;
       (isFirst && stmt.is(StmtKind::DoWhile)) || stmt.expr == nullptr || isTrue(value(*stmt.expr));
       isFirst = false) {
    if (stepsLeft_-- == 0) throw Unsupported();
    const Flow flow = run(stmt.body);
    if (flow == Flow::Return) return flow;
    if (flow == Flow::Break) break;
    if (stmt.step != nullptr) value(*stmt.step);
  }
  return Flow::Next;
}

Interpreter::Flow Interpreter::run(const Stmt& stmt) {
  switch (stmt.kind) {
    case StmtKind::Expression: value(*stmt.expr); return Flow::Next;
    case StmtKind::Declare:
      initialize(*(frames_.back().variables[stmt.variable] = &cells_.emplace_back()), stmt.variable->type,
                 *stmt.expr);
      return Flow::Next;
    case StmtKind::Scope: return run(stmt.body);
    case StmtKind::If: return run(holds(*stmt.expr) ? stmt.body : stmt.orElse);
    case StmtKind::Loop:
    case StmtKind::DoWhile: return loop(stmt);
    case StmtKind::Switch: {
      const Int chosen = value(*stmt.expr).integer;
      auto start = std::ranges::find_if(stmt.body, [&](const Stmt* label) {
        return label->is(StmtKind::Case) && label->expr != nullptr && value(*label->expr).integer == chosen;
      });
      if (start == stmt.body.end()) start = std::ranges::find_if(stmt.body, isDefaultCase);
      const Flow flow = run(stmt.body, start - stmt.body.begin());
      return flow == Flow::Break ? Flow::Next : flow;
    }
    case StmtKind::Break: return Flow::Break;
    case StmtKind::Continue: return Flow::Continue;
    case StmtKind::Return:
      if (stmt.expr != nullptr) initialize(*frames_.back().result, frames_.back().resultType, *stmt.expr);
      return Flow::Return;
    case StmtKind::Case:
    case StmtKind::Label:
    case StmtKind::Comment: return Flow::Next;
    default: throw Unsupported();
  }
}

Cell& Interpreter::update(const Expr& expr, Cell* old) {
  using enum Operator;
  const bool isAssignment = expr.is(ExprKind::Assign);
  Cell next = isAssignment ? value(*expr.operand(1)) : Cell{1, isFloating(expr.type) ? 1.0 : 0.0};
  Cell& target = place(*expr.operand());
  if (old != nullptr) old->assign(target);
  if (expr.op != None) {
    const Operator op = isAssignment                                          ? expr.op
                        : expr.op == PreIncrement || expr.op == PostIncrement ? Add
                                                                              : Subtract;
    const bool keepsType = !isAssignment || !expr.type->isArithmetic() || op == ShiftLeft || op == ShiftRight;
    const Type* type = keepsType ? expr.type : expr.operand(1)->type;
    next = converted(arithmetic(op, converted(target, expr.type, type), next, type), type, expr.type);
  }
  target.assign(next);
  return target;
}

Cell& Interpreter::place(const Expr& expr) {
  if (stepsLeft_-- == 0) throw Unsupported();
  switch (expr.kind) {
    case ExprKind::Variable: {
      const Variable& variable = *expr.variable;
      Cell*& cell = (variable.storage > Storage::Parameter ? globals_ : frames_.back().variables)[&variable];
      if (cell == nullptr && variable.storage == Storage::Constant)
        initialize(*(cell = &cells_.emplace_back()), variable.type, *variable.value);
      if (cell == nullptr && variable.storage == Storage::Host) cell = &invented(variable.type, true);
      if (cell == nullptr) throw Unsupported();
      return variable.type->isReference() ? moved(cell->target, 0, expr.type) : *cell;
    }
    case ExprKind::Member: {
      if (expr.field->parent->is(RecordKind::Union) || expr.field->bitWidth) throw Unsupported();
      Cell& whole = place(*expr.operand());
      const auto [member, isNew] = whole.members.try_emplace(expr.field->origin);
      if (isNew && whole.isGiven) invent(member->second, expr.type, true);  // of a derived class
      return member->second;
    }
    case ExprKind::Index: {
      Cell* first = expr.operand()->isPlace ? &element(place(*expr.operand()), 0, expr.type)
                                            : value(*expr.operand()).target;
      return moved(first, value(*expr.operand(1)).integer, expr.type);
    }
    case ExprKind::Deref: return moved(value(*expr.operand()).target, 0, expr.type);
    case ExprKind::Temporary: {
      Cell& cell = cells_.emplace_back();
      initialize(cell, expr.type, *expr.operand());
      return cell;
    }
    case ExprKind::Comma: value(*expr.operand()); return place(*expr.operand(1));
    case ExprKind::Conditional: return place(*expr.operand(holds(*expr.operand()) ? 1 : 2));
    case ExprKind::Assign:
    case ExprKind::Increment: return update(expr, nullptr);
    case ExprKind::Call: {
      Cell reference;
      invoke(expr, reference);
      return moved(reference.target, 0, expr.type);
    }
    case ExprKind::Fail: throw Failed();
    default:
      if (!expr.is(ExprKind::Cast) || expr.cast > CastKind::ToDerived) throw Unsupported();
      return place(*expr.operand());
  }
}

Cell Interpreter::converted(const Cell& value, const Type* from, const Type* to) const {
  if (to->is(TypeKind::Bool)) return {isTrue(value) ? 1 : 0};
  if (isFloating(to)) {
    const Real exact = isFloating(from) ? value.floating : static_cast<Real>(value.integer);
    if (!narrows_ || (isFloating(from) && from->count <= to->count)) return {.floating = exact};
    return {.floating = to->count == 32 ? static_cast<float>(exact) : static_cast<double>(exact)};
  }
  if (!to->is(TypeKind::Integer) && !to->is(TypeKind::Enum)) return value;
  if (!isFloating(from)) return {wrapTo(to, value.integer)};
  if (!std::isfinite(value.floating) || std::abs(value.floating) > 0x1p100 ||
      wrapTo(to, static_cast<Int>(value.floating)) != static_cast<Int>(value.floating))
    throw Undefined();
  return {static_cast<Int>(value.floating)};
}

/// `type` is that of the left operand.
bool Interpreter::holds(const Expr& condition) {
  const bool testsEquality = condition.is(ExprKind::Binary) &&
                             (condition.op == Operator::Equal || condition.op == Operator::NotEqual);
  if (!testsEquality || !condition.operand()->type->isArithmetic() ||
      std::ranges::any_of(condition.operands,
                          [](const Expr* side) { return !anyExpr(side, std::mem_fn(&Expr::variable)); }))
    return outcomes.emplace(&condition, isTrue(value(condition))).first->second;
  const Cell left = value(*condition.operand(0));
  const Cell right = value(*condition.operand(1));
  const bool outcome = isTrue(arithmetic(condition.op, left, right, condition.operand()->type));
  // That two zeros are equal says little.
  if (isTrue(left) || isTrue(right)) outcomes.emplace(&condition, outcome);
  return outcome;
}

Cell Interpreter::arithmetic(Operator op, const Cell& left, const Cell& right, const Type* type) {
  using enum Operator;
  if (type->is(TypeKind::Pointer)) {
    const auto indexOf = [](const Cell& pointer) {
      return pointer.target != nullptr ? pointer.target->index : 0;
    };
    if (op == Equal || op == NotEqual)
      return {isSamePlace(left.target, right.target) == (op == Equal) ? 1 : 0};
    if (isComparison(op)) return {compare(op, indexOf(left), indexOf(right)) ? 1 : 0};
    if (right.target != nullptr) return {indexOf(left) - indexOf(right)};
    return {.target = &moved(left.target, op == Add ? right.integer : -right.integer, type->element)};
  }
  if (isComparison(op))
    return {(isFloating(type) ? compare(op, left.floating, right.floating)
                              : compare(op, left.integer, right.integer))
                ? 1
                : 0};
  if (!isFloating(type)) return {integerArithmetic(op, left.integer, right.integer, type)};
  const Real a = left.floating;
  const Real b = right.floating;
  const Cell result{.floating = op == Add ? a + b : op == Subtract ? a - b : op == Multiply ? a * b : a / b};
  if (!std::isfinite(result.floating) && std::isfinite(a) && std::isfinite(b))
    throw Undefined();  // no sample to learn from
  if (std::isfinite(result.floating)) magnitude_ = std::fmax(magnitude_, std::abs(result.floating));
  return result;
}

Cell Interpreter::intrinsic(const Expr& call) {
  const Intrinsic& called = *call.function->intrinsic;
  if (!called.isPure() || call.operands.empty() || call.operands.size() > 3) throw Unsupported();
  std::array<Cell, 3> arguments;
  for (std::size_t i = 0; i < call.operands.size(); ++i) arguments[i] = value(*call.operand(i));
  if (called.text.ends_with("abs") && !isFloating(call.type))
    return arguments[0].integer >= 0 ? arguments[0]
                                     : arithmetic(Operator::Subtract, {}, arguments[0], call.type);
  auto math = kMath.find(called.text);
  if (math == kMath.end()) math = kMath.find(called.text.substr(0, called.text.size() - 1));
  if (math == kMath.end() || !isFloating(call.operand()->type)) throw Unsupported();
  const Real result = math->second(arguments[0].floating, arguments[1].floating, arguments[2].floating);
  if (std::isinf(result)) throw Undefined();
  if (!math->first.starts_with("fm") || math->first == "fma")
    magnitude_ = std::fmax(magnitude_, std::abs(result));
  return isFloating(call.type) ? Cell{.floating = result} : Cell{result != 0 ? 1 : 0};
}

Cell Interpreter::value(const Expr& expr) {
  if (stepsLeft_-- == 0) throw Unsupported();
  Cell result;
  if (expr.isPlace || expr.is(ExprKind::Load)) {
    result.assign(place(expr.isPlace ? expr : *expr.operand()));
    return result;
  }
  switch (expr.kind) {
    case ExprKind::Literal:
      return isFloating(expr.type) ? Cell{.floating = expr.floating} : Cell{expr.integer};
    case ExprKind::Zero:
    case ExprKind::Uninitialized: return result;
    case ExprKind::AddressOf: return {.target = &place(*expr.operand())};
    case ExprKind::Unary: {
      const Cell operand = value(*expr.operand());
      if (expr.op == Operator::Not) return {isTrue(operand) ? 0 : 1};
      if (expr.op == Operator::BitNot) return {wrapTo(expr.type, ~operand.integer)};
      return arithmetic(expr.op == Operator::Plus ? Operator::Add : Operator::Subtract, {}, operand,
                        expr.type);
    }
    case ExprKind::Binary: {
      if (expr.type->is(TypeKind::Pointer) && !expr.operand()->type->is(TypeKind::Pointer))
        throw Unsupported();
      const Cell left = value(*expr.operand());
      return arithmetic(expr.op, left, value(*expr.operand(1)), expr.operand()->type);
    }
    case ExprKind::Logical: {
      const bool first = isTrue(value(*expr.operand()));
      return {(first == (expr.op == Operator::And) ? isTrue(value(*expr.operand(1))) : first) ? 1 : 0};
    }
    case ExprKind::Comma: value(*expr.operand()); return value(*expr.operand(1));
    case ExprKind::Conditional: return value(*expr.operand(holds(*expr.operand()) ? 1 : 2));
    case ExprKind::Increment: update(expr, &result); return result;
    case ExprKind::Cast:
      if (expr.cast == CastKind::Decay)
        return {.target = &element(place(*expr.operand()), 0, expr.type->element)};
      if (expr.cast == CastKind::TagOf) {
        const Cell* object = value(*expr.operand()).target;
        if (object != nullptr && object->array == nullptr) throw Unsupported();
        return {object != nullptr ? object->array->integer : 0};
      }
      if (expr.cast > CastKind::ToDerived && expr.cast != CastKind::FromSet) throw Unsupported();
      return converted(value(*expr.operand()), expr.operand()->type, expr.type);
    case ExprKind::Aggregate:
    case ExprKind::Call:
    case ExprKind::Construct: initialize(result, expr.type, expr); return result;
    case ExprKind::Intrinsic: return intrinsic(expr);
    case ExprKind::Fail: throw Failed();
    default: throw Unsupported();
  }
}

}  // namespace inlay
