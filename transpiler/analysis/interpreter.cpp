#include "analysis/interpreter.hpp"

#include "ir/flow.hpp"

namespace inlay {
namespace {

using enum Term::Kind;

constexpr std::size_t kDeepestCalls = 60;
constexpr std::size_t kMostSteps = 300'000;

bool isLocal(const Term* address) {
  return address->is(Local) ||
         ((address->is(Member) || address->is(Element)) && isLocal(address->operands[0]));
}

/// As far as the form of `known` shows.
bool implies(const Term* known, const Term* condition) {
  for (; known != condition; known = known->operands[0]) {
    const bool isBoth =
        known->is(Choice) && known->operands[2]->is(Constant) && known->operands[2]->integer == 0;
    if (!isBoth) return false;
  }
  return true;
}

}  // namespace

void Interpreter::step() {
  if (++steps_ > kMostSteps) throw Unsupported();
}

const Term* Interpreter::newObject(Term::Kind kind) {
  step();
  return terms_.make({.kind = kind, .integer = steps_});
}

const Term* Interpreter::distribute(const Term* term, const Mapping& map) {
  step();
  if (!term->is(Choice)) return map(term);
  const Term* ifSo = distribute(term->operands[1], map);
  return terms_.choice(term->operands[0], ifSo, distribute(term->operands[2], map));
}

const Term* Interpreter::member(const Term* object, const Field* field) {
  if (field->parent->is(RecordKind::Union) || field->bitWidth) throw Unsupported();
  return distribute(object, [&](const Term* whole) {
    return terms_.make({.kind = Member, .operands = {whole}, .field = field->origin});
  });
}

const Term* Interpreter::element(const Term* array, Int index, const Type* type) {
  return distribute(array, [&](const Term* whole) {
    return terms_.make({Element, type->unqualified, {whole, terms_.constant(indexType_, index)}});
  });
}

const Term* Interpreter::moved(const Term* pointer, const Term* distance, const Type* type) {
  return distribute(distance, [&](const Term* by) {
    by = terms_.converted(by, indexType_);
    return distribute(pointer, [&](const Term* from) {
      if (by->is(Constant) && by->integer == 0) return from;
      const bool isInArray = from->is(Element) && from->type == type->unqualified;
      if (isLocal(from) && (!isInArray || !by->is(Constant))) throw Unsupported();
      const Term* index = isInArray ? terms_.operation(Operator::Add, from->operands[1], by, indexType_) : by;
      return terms_.make({Element, type->unqualified, {isInArray ? from->operands[0] : from, index}});
    });
  });
}

const Term* Interpreter::load(const Term* address, const Type* type) {
  if (type->count > 64 || type->isVolatile) throw Unsupported();
  return distribute(address, [&](const Term* place) {
    if (!isLocal(place)) return terms_.make({Load, type->unqualified, {place}});
    const auto found = memory_.find(place);
    if (found == memory_.end()) return terms_.constant(type, 0);
    const Term* value = found->second;
    while (value->is(Choice) && implies(running_, value->operands[0])) value = value->operands[1];
    return value;
  });
}

void Interpreter::store(const Term* address, const Term* value, const Term* condition) {
  step();
  if (address->is(Choice)) {
    store(address->operands[1], value, terms_.both(condition, address->operands[0]));
    return store(address->operands[2], value, terms_.both(condition, terms_.negation(address->operands[0])));
  }
  if (!isLocal(address)) throw Unsupported();
  const Term*& held = memory_[address];
  held = held != nullptr ? terms_.choice(condition, value, held) : value;
}

void Interpreter::findScalars(const Term* object, const Type* type,
                              std::vector<std::pair<const Term*, const Type*>>& found) {
  if (type->is(TypeKind::Array)) {
    for (std::size_t i = 0; i < type->count; ++i)
      findScalars(element(object, i, type->element), type->element, found);
  } else if (const Record* record = type->record) {
    if (!record->repeatedAncestors.empty() || record->intrinsic) throw Unsupported();
    for (const Base& base : record->bases) {
      const Type part{.kind = TypeKind::Record, .record = base.record};
      findScalars(object, &part, found);
    }
    for (const Field* field : record->fields) findScalars(member(object, field), field->type, found);
  } else if (type->isScalar()) {
    found.emplace_back(object, type);
  }
}

std::vector<const Term*> Interpreter::contents(const Term* object, const Type* type) {
  std::vector<std::pair<const Term*, const Type*>> scalars;
  findScalars(object, type, scalars);
  std::vector<const Term*> values;
  values.reserve(scalars.size());
  for (const auto& [address, scalar] : scalars) values.push_back(load(address, scalar));
  return values;
}

void Interpreter::copy(const Term* target, const Term* source, const Type* type) {
  std::vector<std::pair<const Term*, const Type*>> scalars;
  findScalars(target, type, scalars);
  const std::vector<const Term*> values = contents(source, type);
  for (std::size_t i = 0; i < values.size(); ++i) store(scalars[i].first, values[i], running_);
}

const Term* Interpreter::copyOf(const Term* object, const Type* type) {
  const Term* twin = newObject();
  copy(twin, object, type);
  return twin;
}

const Term* Interpreter::temporary(const Type* type, const Expr& source) {
  const Term* object = newObject();
  initialize(object, type, source);
  return object;
}

void Interpreter::initializeParts(const Term* target, const Expr& aggregate) {
  const Record* record = aggregate.type->record;
  if (aggregate.field != nullptr) throw Unsupported();
  if (record == nullptr) copy(target, newObject(), aggregate.type);
  for (std::size_t i = 0; i < aggregate.operands.size(); ++i) {
    const Type* type = aggregate.operand(i)->type;
    const Term* part = record == nullptr          ? element(target, i, aggregate.type->element)
                       : i < record->bases.size() ? target
                                                  : member(target, record->fields[i - record->bases.size()]);
    initialize(part, type, *aggregate.operand(i));
  }
}

void Interpreter::initialize(const Term* target, const Type* type, const Expr& source) {
  if (source.is(ExprKind::Uninitialized)) return;
  if (type->isReference() || source.type->isScalar()) {
    const Term* scalar = type->isReference() ? place(source) : value(source);
    return store(target, scalar, running_);
  }
  if (source.isPlace || source.is(ExprKind::Load))
    return copy(target, place(source.isPlace ? source : *source.operand()), source.type);
  const auto arm = [&](std::size_t index) {
    return [&, index] { return initialize(target, type, *source.operand(index)), target; };
  };
  switch (source.kind) {
    case ExprKind::Call:
    case ExprKind::Construct: return invoke(source, target);
    case ExprKind::Aggregate: return initializeParts(target, source);
    case ExprKind::Zero:
      return copy(target, newObject(), source.type);  // what was never stored reads as zero
    case ExprKind::Comma: value(*source.operand()); return initialize(target, type, *source.operand(1));
    case ExprKind::Conditional: branch(*source.operand(), arm(1), arm(2)); return;
    case ExprKind::Fail: place(source); return;
    default: throw Unsupported();
  }
}

void Interpreter::enter(const Function& function, Frame frame) {
  if (frames_.size() > kDeepestCalls) throw Unsupported();
  const Term* entered = running_;
  frames_.push_back(std::move(frame));
  if (function.initializer != nullptr)
    initialize(frames_.back().result, function.result, *function.initializer);
  run(function.body);
  frames_.pop_back();
  running_ = entered;
}

void Interpreter::invoke(const Expr& call, const Term* result) {
  const Function& callee = *call.function;
  Frame frame{result, callee.result, terms_.truth(false)};
  for (std::size_t i = 0; i < callee.parameters.size(); ++i)
    frame.variables[callee.parameters[i]] = temporary(callee.parameters[i]->type, *call.operand(i));
  if (callee.self != nullptr) store(frame.variables[callee.self] = newObject(), result, running_);
  enter(callee, std::move(frame));
}

const Term* Interpreter::call(const Function& function, const std::vector<const Term*>& arguments) {
  const Term* result = newObject();
  Frame frame{result, function.result, terms_.truth(false)};
  for (std::size_t i = 0; i < arguments.size(); ++i)
    store(frame.variables[function.parameters[i]] = newObject(), arguments[i], running_);
  enter(function, std::move(frame));
  return result;
}

/// Goes on after a statement that was entered under `condition`.
void Interpreter::resume(const Term* condition) {
  const Frame& frame = frames_.back();
  const Term* left = terms_.either(frame.returned, terms_.either(frame.broke, frame.continued));
  running_ = terms_.both(condition, terms_.negation(left));
}

const Term* Interpreter::branch(const Expr& test, const Arm& ifSo, const Arm& ifNot) {
  const Term* condition = value(test);
  if (condition->is(Constant)) return condition->integer != 0 ? ifSo() : ifNot();
  const Term* entered = running_;
  running_ = terms_.both(entered, condition);
  const Term* first = ifSo();
  running_ = terms_.both(entered, terms_.negation(condition));
  const Term* second = ifNot();
  running_ = entered;
  return terms_.choice(condition, first, second);
}

void Interpreter::run(const Block& block) {
  for (const Stmt* stmt : block) {
    if (running_ != terms_.truth(false)) run(*stmt);
  }
}

void Interpreter::runLoop(const Stmt& loop) {
  Frame& frame = frames_.back();
  const Term* never = terms_.truth(false);
  const Term* entered = running_;
  const Term* broke = std::exchange(frame.broke, never);
  const Term* continued = std::exchange(frame.continued, never);
  for (bool skipsTest = loop.is(StmtKind::DoWhile); running_ != never; skipsTest = false) {
    step();
    const Term* goesOn = skipsTest || loop.expr == nullptr ? terms_.truth(true) : value(*loop.expr);
    if (!goesOn->is(Constant) || (loop.expr == nullptr && running_ != entered)) throw Unsupported();
    if (goesOn == never) break;
    const Term* round = running_;
    run(loop.body);
    frame.continued = never;
    resume(round);
    if (loop.step != nullptr) value(*loop.step);
  }
  frame.broke = broke;
  frame.continued = continued;
  resume(entered);
}

void Interpreter::runSwitch(const Stmt& stmt) {
  Frame& frame = frames_.back();
  const Term* chosen = value(*stmt.expr);
  const auto matches = [&](const Stmt* label) {
    return terms_.operation(Operator::Equal, chosen, value(*label->expr), chosen->type);
  };
  const Term* hasCase = terms_.truth(false);
  for (const Stmt* label : stmt.body) {
    if (label->is(StmtKind::Case) && !isDefaultCase(label)) hasCase = terms_.either(hasCase, matches(label));
  }
  const Term* entered = std::exchange(running_, terms_.truth(false));
  const Term* broke = std::exchange(frame.broke, running_);
  for (Stmt* inner : stmt.body) {
    if (inner->is(StmtKind::Case)) {
      const Term* jumps = isDefaultCase(inner) ? terms_.negation(hasCase) : matches(inner);
      running_ = terms_.either(running_, terms_.both(entered, jumps));
    } else {
      run(Block{inner});
    }
  }
  frame.broke = broke;
  resume(entered);
}

void Interpreter::run(const Stmt& stmt) {
  Frame& frame = frames_.back();
  const Term* entered = running_;
  const auto leave = [&](const Term*& way) {
    way = terms_.either(way, running_);
    running_ = terms_.truth(false);
  };
  const auto arm = [&](const Block& block) { return [&] { return run(block), entered; }; };
  switch (stmt.kind) {
    case StmtKind::Expression: value(*stmt.expr); return;
    case StmtKind::Declare:
      if (needsDestruction(stmt.variable->type)) throw Unsupported();
      return initialize(frame.variables[stmt.variable] = newObject(), stmt.variable->type, *stmt.expr);
    case StmtKind::Scope: return run(stmt.body);
    case StmtKind::If: branch(*stmt.expr, arm(stmt.body), arm(stmt.orElse)); return resume(entered);
    case StmtKind::Loop:
    case StmtKind::DoWhile: return runLoop(stmt);
    case StmtKind::Switch: return runSwitch(stmt);
    case StmtKind::Break: return leave(frame.broke);
    case StmtKind::Continue: return leave(frame.continued);
    case StmtKind::Return:
      if (stmt.expr != nullptr) initialize(frame.result, frame.resultType, *stmt.expr);
      return leave(frame.returned);
    case StmtKind::Comment: return;
    default: throw Unsupported();
  }
}

const Term* Interpreter::update(const Expr& expr, const Term** old) {
  using enum Operator;
  const bool isAssignment = expr.is(ExprKind::Assign);
  if (!expr.type->isScalar()) {
    const Term* source = temporary(expr.type, *expr.operand(1));
    const Term* target = place(*expr.operand());
    copy(target, source, expr.type);
    return target;
  }
  const Type* type = isAssignment                ? expr.operand(1)->type
                     : expr.type->isArithmetic() ? expr.type
                                                 : indexType_;
  const Term* next = isAssignment ? value(*expr.operand(1)) : terms_.constant(type, 1);
  const Term* target = place(*expr.operand());
  if (expr.op != None) {
    const Term* before = load(target, expr.type);
    if (old != nullptr) *old = before;
    const Operator op = isAssignment                                          ? expr.op
                        : expr.op == PreIncrement || expr.op == PostIncrement ? Add
                                                                              : Subtract;
    if (!expr.type->isArithmetic() || op == ShiftLeft || op == ShiftRight) type = expr.type;
    next = converted(arithmetic(op, converted(before, type), next, type), expr.type);
  }
  store(target, next, running_);
  return target;
}

const Term* Interpreter::placeOf(const Variable& variable) {
  const bool isGlobal = variable.storage > Storage::Parameter;
  const Term*& object = (isGlobal ? globals_ : frames_.back().variables)[&variable];
  // A table may be read at any index if its contents count as unknown.
  if (object == nullptr && variable.storage == Storage::Constant && !holdsArrays(variable.type))
    initialize(object = newObject(), variable.type, *variable.value);
  if (object == nullptr && (!isGlobal || variable.storage == Storage::Shared)) throw Unsupported();
  if (object == nullptr) object = unknownObject();
  return variable.type->isReference() ? load(object, variable.type) : object;
}

const Term* Interpreter::place(const Expr& expr) {
  step();
  switch (expr.kind) {
    case ExprKind::Variable: return placeOf(*expr.variable);
    case ExprKind::Member: return member(place(*expr.operand()), expr.field);
    case ExprKind::Index: {
      const Term* first =
          expr.operand()->isPlace ? element(place(*expr.operand()), 0, expr.type) : value(*expr.operand());
      return moved(first, value(*expr.operand(1)), expr.type);
    }
    case ExprKind::Deref: return value(*expr.operand());
    case ExprKind::Temporary:
      if (needsDestruction(expr.type)) throw Unsupported();
      return temporary(expr.type, *expr.operand());
    case ExprKind::Comma: value(*expr.operand()); return place(*expr.operand(1));
    case ExprKind::Conditional:
      return branch(
          *expr.operand(), [&] { return place(*expr.operand(1)); }, [&] { return place(*expr.operand(2)); });
    case ExprKind::Assign:
    case ExprKind::Increment: return update(expr, nullptr);
    case ExprKind::Call: {
      const Term* reference = newObject();
      invoke(expr, reference);
      return load(reference, expr.function->result);
    }
    case ExprKind::Fail: failure_ = terms_.either(failure_, running_); return newObject();
    default:
      if (!expr.is(ExprKind::Cast) || expr.cast == CastKind::Convert || expr.cast > CastKind::ToDerived)
        throw Unsupported();
      return place(*expr.operand());
  }
}

const Term* Interpreter::converted(const Term* value, const Type* type) {
  if (type->count > 64) throw Unsupported();
  if (type->is(TypeKind::Pointer) || type->is(TypeKind::Void) || type->is(TypeKind::Selector)) return value;
  if (narrows_ || !type->is(TypeKind::Floating)) return terms_.converted(value, type);
  return value->isFloating() ? value : terms_.converted(value, doubleType_);
}

const Term* Interpreter::comparePointers(Operator op, const Term* left, const Term* right) {
  return distribute(left, [&](const Term* one) {
    return distribute(right, [&](const Term* other) {
      const bool isInOneArray = one->is(Element) && other->is(Element) && one->type == other->type &&
                                one->operands[0] == other->operands[0];
      if (isInOneArray) return terms_.operation(op, one->operands[1], other->operands[1], indexType_);
      if (op != Operator::Equal && op != Operator::NotEqual) throw Unsupported();
      if (isLocal(one) || isLocal(other)) return terms_.truth((one == other) == (op == Operator::Equal));
      return terms_.operation(op, one, other, indexType_);
    });
  });
}

/// `type` is that of the left operand.
const Term* Interpreter::arithmetic(Operator op, const Term* left, const Term* right, const Type* type) {
  if (type->count > 64) throw Unsupported();
  if (!type->is(TypeKind::Pointer)) return terms_.operation(op, left, right, type);
  if (isComparison(op)) return comparePointers(op, left, right);
  const Term* distance = terms_.converted(right, indexType_);
  return moved(left, terms_.operation(op, terms_.constant(indexType_, 0), distance, indexType_),
               type->element);
}

const Term* Interpreter::intrinsic(const Expr& call) {
  const Intrinsic& called = *call.function->intrinsic;
  const auto isNumber = [](const Expr* expr) { return expr->type->isArithmetic(); };
  if (!called.isPure() || call.operands.empty() || !isNumber(&call) ||
      !std::ranges::all_of(call.operands, isNumber))
    throw Unsupported();
  std::vector<const Term*> operands;
  operands.reserve(call.operands.size());
  for (const Expr* operand : call.operands) operands.push_back(value(*operand));
  const Term* a = operands.front();
  const Term* b = operands.back();
  const auto is = [&](const std::string& name) { return called.text == name || called.text == name + "f"; };
  if (is("isnan")) return terms_.converted(terms_.isNan(a), call.type);
  if (is("fmax") || is("fmin")) {
    const Term* isBetter = terms_.operation(is("fmax") ? Operator::Greater : Operator::Less, b, a, call.type);
    return terms_.choice(terms_.either(terms_.isNan(a), isBetter), b, a);
  }
  const bool isMagnitude = is("fabs") || is("abs") || is("labs") || is("llabs");
  return terms_.make({.kind = Applied,
                      .type = call.type->unqualified,
                      .operands = std::move(operands),
                      .name = isMagnitude ? "abs" : called.text});
}

const Term* Interpreter::cast(const Expr& expr) {
  const Expr& operand = *expr.operand();
  if (expr.cast == CastKind::Decay) return element(place(operand), 0, expr.type->element);
  const Term* from = value(operand);
  if (expr.cast == CastKind::TagOf)
    return terms_.make({.kind = Applied, .type = expr.type->unqualified, .operands = {from}, .name = "tag"});
  if (expr.cast > CastKind::ToDerived && expr.cast != CastKind::FromSet) throw Unsupported();
  if (!operand.type->is(TypeKind::Pointer) || !expr.type->isIntegral()) return converted(from, expr.type);
  if (!expr.type->is(TypeKind::Bool)) throw Unsupported();
  return comparePointers(Operator::NotEqual, from, terms_.constant(operand.type, 0));
}

/// Of what is no scalar, only the effects.
const Term* Interpreter::value(const Expr& expr) {
  step();
  const auto operand = [&](std::size_t index) { return [&, index] { return value(*expr.operand(index)); }; };
  const auto loaded = [&](const Term* from) { return expr.type->isScalar() ? load(from, expr.type) : from; };
  if (expr.isPlace || expr.is(ExprKind::Fail)) return loaded(place(expr));
  switch (expr.kind) {
    case ExprKind::Load: return loaded(place(*expr.operand()));
    case ExprKind::Literal:
      return expr.type->is(TypeKind::Floating) ? terms_.floating(expr.type, expr.floating)
                                               : terms_.constant(expr.type, expr.integer);
    case ExprKind::Zero: return loaded(newObject());
    case ExprKind::AddressOf: return place(*expr.operand());
    case ExprKind::Unary: {
      const Term* only = value(*expr.operand());
      if (expr.op == Operator::Plus) return only;
      if (expr.op == Operator::Not) return terms_.negation(only);
      const Term* from = terms_.constant(expr.type, expr.op == Operator::BitNot ? -1 : 0);
      return arithmetic(Operator::Subtract, from, only, expr.type);
    }
    case ExprKind::Binary: {
      const Term* left = value(*expr.operand());
      const Term* right = value(*expr.operand(1));
      if (!expr.operand(1)->type->is(TypeKind::Pointer) || isComparison(expr.op))
        return arithmetic(expr.op, left, right, expr.operand()->type);
      if (expr.op != Operator::Subtract) throw Unsupported();
      return comparePointers(expr.op, left, right);
    }
    case ExprKind::Logical: {
      const Arm decided = [&] { return terms_.truth(expr.op == Operator::Or); };
      return expr.op == Operator::And ? branch(*expr.operand(), operand(1), decided)
                                      : branch(*expr.operand(), decided, operand(1));
    }
    case ExprKind::Comma: value(*expr.operand()); return value(*expr.operand(1));
    case ExprKind::Conditional: return branch(*expr.operand(), operand(1), operand(2));
    case ExprKind::Increment: {
      const Term* old = nullptr;
      update(expr, &old);
      return old;
    }
    case ExprKind::Cast: return cast(expr);
    case ExprKind::Aggregate:
    case ExprKind::Call:
    case ExprKind::Construct: {
      const Term* result = newObject();
      expr.is(ExprKind::Aggregate) ? initializeParts(result, expr) : invoke(expr, result);
      return loaded(result);
    }
    case ExprKind::Intrinsic: return intrinsic(expr);
    default: throw Unsupported();
  }
}

}  // namespace inlay
