#include "analysis/algebra.hpp"

#include <bit>

#include "support/text.hpp"

namespace inlay {
namespace {

using Kind = Value::Kind;
using SymbolKind = Algebra::Symbol::Kind;

constexpr std::size_t kAddressBits = 64;

bool isAddress(const Type* type) { return type->is(TypeKind::Pointer) || type->isReference(); }
bool isWide(const Type* type) { return type->is(TypeKind::Integer) && type->count >= 32; }

/// Converts between integers without changing the value, or else wraps at 32 bits or more.
bool isExactConversion(const Value& value) {
  if (!value.is(Kind::Operation) || !value.expr->isCast(CastKind::Convert)) return false;
  const Type* from = value.expr->operand()->type;
  return isWide(value.type) && (from->isIntegral() || from->is(TypeKind::Enum));
}

/// A large unsigned constant that is added stands for a negative one.
Polynomial asAddend(const Polynomial& operand, std::size_t bits) {
  const std::optional<Int> constant = operand.constant();
  const Int modulus = Int{1} << std::min(bits, kAddressBits);
  return constant && *constant >= modulus / 2 ? *constant - modulus : operand;
}

Operator opposite(Operator comparison) {
  using enum Operator;
  for (const auto& [one, other] : {std::pair{Less, GreaterEqual}, {Greater, LessEqual}, {Equal, NotEqual}}) {
    if (comparison == one || comparison == other) return comparison == one ? other : one;
  }
  return comparison;
}

/// The test that a way to `join` starts with.
const Point* branchOf(const Point* point, const Point& join) {
  while (point != join.previous && point->previous != join.previous) point = point->previous;
  return point != join.previous && point->kind == Point::Kind::Assumption ? point : nullptr;
}

}  // namespace

const Layout& Algebra::layoutOf(const Type* type) {
  const auto known = layouts_.find(type);
  return known != layouts_.end() ? known->second : layouts_[type] = inlay::layoutOf(type);
}

bool Algebra::varies(const Polynomial& polynomial) const {
  return std::ranges::any_of(polynomial.symbols(), [&](auto symbol) { return (*this)[symbol].varies; });
}

std::optional<Polynomial::Symbol> Algebra::baseOf(const Polynomial& address) const {
  std::optional<Polynomial::Symbol> base;
  for (const auto& [factors, coefficient] : address.terms()) {
    const Value* value = factors.size() == 1 ? (*this)[factors[0]].value : nullptr;
    if (value == nullptr || !value->isAddress()) continue;
    if (base || coefficient != 1) return std::nullopt;
    base = factors[0];
  }
  return base;
}

std::optional<Polynomial::Symbol> Algebra::counterpartOf(Polynomial::Symbol half) const {
  const Symbol& symbol = (*this)[half];
  if (symbol.kind != SymbolKind::Quotient && symbol.kind != SymbolKind::Remainder) return std::nullopt;
  const auto other =
      shared_.find(keyOfDivision(*symbol.value, symbol.kind == SymbolKind::Quotient, symbol.operands));
  return other != shared_.end() ? other->second.symbol() : std::nullopt;
}

Polynomial Algebra::add(Symbol symbol) {
  const Polynomial self = Polynomial::of(2 * symbols_.size());
  const Type* type = symbol.value != nullptr && !symbol.value->isAddress() ? symbol.value->type : nullptr;
  if (type != nullptr && type->isIntegral() && !type->isSigned) {
    symbol.bounds.push_back({self});
    if (type->count < 32)
      symbol.bounds.push_back({(type->is(TypeKind::Bool) ? 1 : (1 << type->count) - 1) - self});
  }
  symbols_.push_back(std::move(symbol));
  return self;
}

Polynomial Algebra::unique(const Value& value) {
  return add({.value = &value, .varies = value.point->loop != nullptr, .serial = value.point->serial});
}

Polynomial Algebra::shared(Key key, Symbol symbol) {
  if (const auto known = shared_.find(key); known != shared_.end()) return known->second;
  symbol.operands = std::get<std::vector<Polynomial>>(key);
  for (const Polynomial& operand : symbol.operands) {
    for (const Polynomial::Symbol part : operand.symbols()) {
      symbol.varies |= (*this)[part].varies;
      symbol.serial = std::max(symbol.serial, (*this)[part].serial);
    }
  }
  return shared_[std::move(key)] = add(std::move(symbol));
}

Polynomial Algebra::of(const Value* value) {
  value = trace_.resolve(value);
  if (const auto known = polynomials_.find(value); known != polynomials_.end()) return known->second;
  // What a loop carries round may be computed from itself.
  if (value->is(Kind::Merge)) polynomials_[value] = unique(*value);
  const Polynomial result = compute(*value);
  return polynomials_[value] = result.constant() || result.isSmall() ? result : unique(*value);
}

Wrapping Algebra::wrappingOf(const Value* value) {
  using enum Operator;
  value = trace_.resolve(value);
  if (const auto [known, isNew] = wrappings_.try_emplace(value); !isNew) return known->second;
  if (value->is(Kind::Read) || value->is(Kind::Unknown) || value->is(Kind::Iteration) || of(value).constant())
    return {};
  Wrapping found;
  const auto include = [&](Int period, bool isComputed) {
    found = {std::min(found.period, period), found.isComputed || (isComputed && period < Int{1} << 64)};
  };
  for (const Value* operand : value->operands) {
    const Wrapping inner = wrappingOf(operand);
    const bool isDistance =
        value->is(Kind::Step) && operand == value->operands[1] && inner.period < Int{1} << 64;
    include(inner.period * (isDistance ? Int{std::max<std::size_t>(layoutOf(value->whole).size, 1)} : 1),
            inner.isComputed);
  }
  if (value->is(Kind::Operation) && isWide(value->type)) {
    const Int period = Int{1} << std::min<std::size_t>(value->type->count, 64);
    const Operator op = value->op;
    if (!value->type->isSigned &&
        (op == Add || op == Subtract || op == Multiply || op == ShiftLeft || op == Negate))
      include(period, true);
    const Type* given = value->expr->is(ExprKind::Assign) ? value->expr->operand(1)->type : value->type;
    if (given->count > value->type->count ||
        (given->count == value->type->count && given->isSigned != value->type->isSigned))
      include(period, true);
    if (isExactConversion(*value) && value->expr->operand()->type->count > value->type->count)
      include(period, !of(value).symbol());
  }
  return wrappings_[value] = found;
}

Polynomial Algebra::compute(const Value& value) {
  switch (value.kind) {
    case Kind::Number: return value.number;
    case Kind::Iteration: {
      const Polynomial count = of(value.operands[0]);
      const Polynomial self = unique(value);
      symbols_.back().bounds = {{self}, {count - 1 - self}, {count - 1}};
      return self;
    }
    case Kind::Address:
      return shared({"&", value.object, {}, {}},
                    {.value = &value, .varies = value.object->isInLoop, .serial = 0});
    case Kind::Part: return ofPart(value);
    case Kind::Step: {
      const Polynomial distance = asAddend(of(value.operands[1]), kAddressBits);
      if (!distance.isSmall()) return unique(value);
      return of(value.operands[0]) + distance * (value.number * Int{layoutOf(value.whole).size});
    }
    case Kind::Operation: return ofOperation(value);
    case Kind::Read: return ofRead(value);
    case Kind::Merge: return ofMerge(value).value_or(polynomials_.at(&value));
    default: return unique(value);
  }
}

Polynomial Algebra::ofPart(const Value& part) {
  const Layout& whole = layoutOf(part.whole);
  std::optional<std::size_t> offset;
  if (const auto own = whole.fieldBits.find(part.field); own != whole.fieldBits.end()) {
    offset = own->second / 8;
  } else if (part.field != nullptr && part.whole->record != nullptr) {
    if (const auto member = findMember(*part.whole->record, *part.field)) offset = member->offset;
  } else if (const auto base = whole.baseOffsets.find(part.type->record); base != whole.baseOffsets.end()) {
    offset = base->second;
  }
  return offset ? of(part.operands[0]) + (part.number < 0 ? -Int{*offset} : Int{*offset}) : unique(part);
}

Polynomial Algebra::ofRead(const Value& read) {
  if (read.places.empty() || read.type->record != nullptr) return unique(read);
  if (read.point->kind == Point::Kind::Start && read.places.size() == 1 && trace_.isTracked(*read.places[0]))
    return shared({"input", read.places[0], {}, {}}, {.kind = SymbolKind::Input, .value = &read});
  const ParallelLoop* loop = read.point->loop;
  const bool mayChange = std::ranges::any_of(
      read.places, [&](const Object* place) { return !trace_.isShared(*place) || trace_.isWritten(*place); });
  const auto changesInLoop = [&](const Object* place) {
    return place->isInLoop || std::ranges::any_of(loop->written, [&](const Object* written) {
             return written->overlaps(*place);
           });
  };
  if (mayChange && (loop == nullptr || std::ranges::any_of(read.places, changesInLoop))) return unique(read);
  return shared({"*",
                 isAddress(read.type) ? nullptr : read.type->unqualified,
                 mayChange ? loop : nullptr,
                 {of(read.operands[0])}},
                {.kind = SymbolKind::Loaded, .value = &read, .serial = mayChange ? loop->head->serial : 0});
}

/// What a negative dividend gives depends on the type, and on whether the operator rounds down or towards
/// zero.
Algebra::Key Algebra::keyOfDivision(const Value& division, bool isRemainder,
                                    const std::vector<Polynomial>& operands) const {
  const bool roundsDown = division.op == Operator::ShiftRight || division.op == Operator::BitAnd;
  const bool matters = mayBeNegative(operands[0]);
  return {isRemainder ? "%" : "/", matters ? division.type->unqualified : nullptr,
          matters && roundsDown && division.type->isSigned ? this : nullptr, operands};
}

/// An unsigned difference that is widened has the value of its polynomial only if that is not negative.
void Algebra::findWidened(const Value* value, std::set<const Value*>& seen,
                          std::vector<Polynomial>& differences) {
  value = trace_.resolve(value);
  if ((!value->is(Kind::Operation) && !value->is(Kind::Merge)) || !seen.insert(value).second) return;
  for (const Value* operand : value->operands) findWidened(operand, seen, differences);
  const Type* from = isExactConversion(*value) ? value->expr->operand()->type : nullptr;
  if (from != nullptr && isWide(from) && !from->isSigned && from->count < value->type->count &&
      mayBeNegative(of(value)))
    differences.push_back(of(value));
}

Polynomial Algebra::divided(const Value& value, bool isRemainder, const Polynomial& left,
                            const Polynomial& right) {
  const std::size_t known = symbols_.size();
  const Polynomial self =
      shared(keyOfDivision(value, isRemainder, {left, right}),
             {.kind = isRemainder ? SymbolKind::Remainder : SymbolKind::Quotient, .value = &value});
  if (symbols_.size() == known) return self;
  // An unsigned dividend may have wrapped, but a divisor that has is no bound.
  const std::vector<Polynomial> premises = value.type->isSigned   ? std::vector{left, right}
                                           : mayBeNegative(right) ? std::vector{right}
                                                                  : std::vector<Polynomial>();
  std::vector<Bound>& bounds = symbols_.back().bounds;
  // What is below `n * right` has a quotient below `n`.
  for (const Bound& bound :
       left.symbol() && !isRemainder ? (*this)[*left.symbol()].bounds : std::vector<Bound>()) {
    const auto [limit, rest] = (bound.value + left + 1).dividedBy(right);
    if (rest == 0 && bound.premises.empty()) bounds.push_back({limit - 1 - self, {left, right}});
  }
  bounds.push_back({self, premises});
  bounds.push_back(isRemainder ? Bound{right - 1 - self, premises}
                               : Bound{left - right * self, {left, right}});
  return self;
}

std::optional<Polynomial> Algebra::ofArithmetic(const Value& value, const std::vector<Polynomial>& operands) {
  using enum Operator;
  if (isExactConversion(value) || value.op == Plus) return operands[0];
  if (value.op == Negate) return 0 - operands[0];
  if (operands.size() != 2) return std::nullopt;
  const Polynomial& left = operands[0];
  const Polynomial& right = operands[1];
  if (value.op == Subtract && isAddress(value.operands[0]->type) && value.expr->is(ExprKind::Binary)) {
    const auto [count, rest] = (left - right).dividedBy(layoutOf(value.expr->operand()->type->element).size);
    return rest == 0 ? std::optional(count) : std::nullopt;
  }
  if (value.op == Add || value.op == Subtract)
    return asAddend(left, value.type->count) +
           asAddend(right, value.type->count) * (value.op == Add ? 1 : -1);
  const Int constant = right.constant().value_or(-1);
  // Such a factor is meant to wrap, as a hash's is.
  const auto scrambles = [&](const Polynomial& factor) {
    return !factor.isSmall() ||
           (!value.type->isSigned && factor.constant() >= Int{1} << (value.type->count - 10));
  };
  const Polynomial power = constant >= 0 && constant < 40 ? Int{1} << constant : Int{1} << 100;
  const Polynomial& factor = value.op == ShiftLeft ? power : right;
  if (scrambles(left) || scrambles(value.op == ShiftRight ? power : factor)) return std::nullopt;
  if (value.op == Multiply || value.op == ShiftLeft) return left * factor;
  if (value.op == Divide || value.op == Remainder) return divided(value, value.op == Remainder, left, right);
  if (value.op == ShiftRight) return divided(value, false, left, power);
  if (value.op == BitAnd && constant > 0 && std::has_single_bit(static_cast<std::uint64_t>(constant + 1)))
    return divided(value, true, left, constant + 1);
  return std::nullopt;
}

Polynomial Algebra::ofOperation(const Value& operation) {
  const Expr& expr = *operation.expr;
  std::vector<Polynomial> operands;
  operands.reserve(operation.operands.size());
  for (const Value* operand : operation.operands) operands.push_back(of(operand));
  const auto isFloating = [](const Expr* operand) { return operand->type->is(TypeKind::Floating); };
  if (std::ranges::none_of(expr.operands, isFloating)) {
    if (const auto exact = isWide(operation.type) ? ofArithmetic(operation, operands) : std::nullopt)
      return *exact;
    // A span's count is tested for being std::dynamic_extent, which a computed one is not.
    if (operation.op == Operator::Equal && operands[1] == UINT64_MAX && !expr.location.inUserCode())
      return operands[0] == operands[1] ? 1 : 0;
  }
  const std::string name =
      expr.is(ExprKind::Intrinsic) ? expr.function->intrinsic->text
      : expr.is(ExprKind::Literal)
          ? decimal(expr.integer) + "." + decimal(std::bit_cast<std::uint64_t>(expr.floating))
      : expr.is(ExprKind::Cast) ? "cast" + decimal(static_cast<int>(expr.cast))
                                : "operator" + decimal(static_cast<int>(operation.op));
  return shared({name, operation.type->unqualified,
                 expr.operands.empty() ? nullptr : expr.operand()->type->unqualified, std::move(operands)},
                {.value = &operation});
}

/// By how much `next` is more than `counter`, if it is computed by adding to it.
std::optional<Polynomial> Algebra::stepFrom(const Value& counter, const Value* next) {
  next = trace_.resolve(next);
  if (next == &counter) return 0;
  if (isExactConversion(*next)) return stepFrom(counter, next->operands[0]);
  const bool adds = next->op == Operator::Add || next->op == Operator::Subtract;
  if (!next->is(Kind::Step) && (!adds || !isWide(next->type))) return std::nullopt;
  const std::optional<Polynomial> earlier = stepFrom(counter, next->operands[0]);
  if (!earlier) return std::nullopt;
  // Everything else is as it is in the sum itself.
  return *earlier + of(next) - of(next->operands[0]);
}

Polynomial Algebra::choice(const Value& merge, const Value* test, const Polynomial& ifTrue,
                           const Polynomial& ifFalse) {
  const Polynomial condition = of(test);
  if (const std::optional<Int> constant = condition.constant()) return *constant != 0 ? ifTrue : ifFalse;
  // If it is the lesser or the greater of the two, each of them bounds it.
  std::set<int> signs = {1, -1};
  std::vector<Polynomial> premises;
  for (const bool holds : {true, false}) {
    PathFacts known;
    assume(test, holds, nullptr, known);
    for (const Bound& bound : known.bounds)
      premises.insert(premises.end(), bound.premises.begin(), bound.premises.end());
    const Polynomial others = holds ? ifFalse - ifTrue : ifTrue - ifFalse;
    std::erase_if(signs, [&](int sign) {
      return std::ranges::none_of(
          known.bounds, [&](const Bound& bound) { return (others * sign - bound.value).constant() >= 0; });
    });
  }
  const std::size_t known = symbols_.size();
  const Polynomial self =
      shared({"?", {}, {}, {condition, ifTrue, ifFalse}}, {.kind = SymbolKind::Choice, .value = &merge});
  for (const int sign : symbols_.size() != known ? signs : std::set<int>())
    symbols_.back().bounds.insert(symbols_.back().bounds.end(),
                                  {{(ifTrue - self) * sign, premises}, {(ifFalse - self) * sign, premises}});
  return self;
}

std::optional<Polynomial> Algebra::ofMerge(const Value& merge) {
  const Point& point = *merge.point;
  if (merge.operands.empty()) return std::nullopt;
  if (point.kind == Point::Kind::LoopHead && merge.operands.size() == 2) {
    const std::optional<Polynomial> step = stepFrom(merge, merge.operands[1]);
    const auto changes = [&](Polynomial::Symbol symbol) { return (*this)[symbol].serial >= point.serial; };
    if (!step || std::ranges::any_of(step->symbols(), changes)) return std::nullopt;
    const std::size_t known = symbols_.size();
    const Polynomial trips =
        shared({"trips", &point, {}, {}}, {.varies = point.loop != nullptr, .serial = point.serial});
    if (symbols_.size() != known) symbols_.back().bounds = {{trips}};
    return of(merge.operands[0]) + *step * trips;
  }
  std::vector<Polynomial> values;
  values.reserve(merge.operands.size());
  for (const Value* operand : merge.operands) values.push_back(of(operand));
  if (std::ranges::count(values, values[0]) == std::ssize(values)) return values[0];
  if (values.size() != 2) return std::nullopt;
  const Point* first = branchOf(point.predecessors[0], point);
  const Point* second = branchOf(point.predecessors[1], point);
  if (first == nullptr || second == nullptr || first->value != second->value || first->holds == second->holds)
    return std::nullopt;
  return choice(merge, first->value, values[first->holds ? 0 : 1], values[first->holds ? 1 : 0]);
}

void Algebra::assume(const Value* test, bool holds, const Point* loopTest, PathFacts& known) {
  using enum Operator;
  test = trace_.resolve(test);
  if (test->op == Not) return assume(test->operands[0], !holds, loopTest, known);
  if (test->op == (holds ? And : Or)) {
    // Either side may end the loop before the other does.
    Point shared = loopTest != nullptr ? *loopTest : Point();
    shared.isOnlyExit = false;
    for (const Value* operand : test->operands)
      assume(operand, holds, loopTest != nullptr ? &shared : nullptr, known);
    return;
  }
  const Polynomial truth = of(test);
  if (!varies(truth)) known.tests[truth] = holds;
  if (!isComparison(test->op)) return;
  const Type* type = test->expr->operand()->type;
  if (!type->isIntegral() && !type->is(TypeKind::Pointer)) return;

  const Operator op = holds ? test->op : opposite(test->op);
  const bool isReversed = op == Greater || op == GreaterEqual;
  const auto side = [&](std::size_t index) {
    const Polynomial value = of(test->operands[index]);
    return op == NotEqual && type->isIntegral() ? asAddend(value, type->count) : value;
  };
  const Polynomial greater = side(isReversed ? 0 : 1);
  const Polynomial gap = greater - side(isReversed ? 1 : 0);
  if (!gap.isSmall()) return;
  if (op == Equal) {
    known.bounds.insert({{gap}, {0 - gap}});
  } else if (op == NotEqual) {
    // A loop that steps towards its end has not passed it, if it gets there. Its own trips are the latest to
    // count.
    std::size_t latest = 0;
    for (const Polynomial::Symbol symbol : gap.symbols()) latest = std::max(latest, (*this)[symbol].serial);
    for (const auto& [factors, step] : gap.terms()) {
      const Symbol* counter = factors.size() == 1 ? &(*this)[factors[0]] : nullptr;
      if (loopTest == nullptr || counter == nullptr || counter->value != nullptr || counter->serial != latest)
        continue;
      const Polynomial left = step < 0 ? gap : 0 - gap;
      const Int stride = step < 0 ? -step : step;
      const Polynomial atStart = left + Polynomial::of(factors[0]) * stride;
      if (loopTest->isOnlyExit && (type->isSigned || type->is(TypeKind::Pointer))) {
        known.bounds.insert({left - stride});
      } else if (atStart.dividedBy(stride).remainder == 0) {
        known.bounds.insert({left - stride, {atStart}});
      }
    }
  } else {
    const Int unit = type->is(TypeKind::Pointer) ? Int{layoutOf(type->element).size} : 1;
    Bound bound{gap - (op == Less || op == Greater ? unit : 0)};
    // The greater may only be so because it has wrapped, unless a loop runs all the way up to it.
    if (std::set<const Value*> seen; type->isIntegral() && (loopTest == nullptr || !loopTest->isOnlyExit)) {
      if (!type->isSigned && mayBeNegative(greater)) bound.premises = {greater};
      findWidened(test, seen, bound.premises);
    }
    known.bounds.insert(std::move(bound));
  }
}

bool Algebra::mayBeNegative(const Polynomial& polynomial) const {
  const auto isSigned = [&](Polynomial::Symbol symbol) {
    const Value* value = (*this)[symbol].value;
    return value != nullptr && value->type->isSigned && !value->is(Kind::Iteration);
  };
  return std::ranges::any_of(polynomial.terms(), [&](const auto& term) {
    return term.second < 0 || std::ranges::any_of(term.first, isSigned);
  });
}

PathFacts Algebra::knownAt(const Point& point) {
  PathFacts known;
  for (const Point* test = point.assumption; test != nullptr; test = test->previous->assumption) {
    assume(test->value, test->holds, test->endsLoop ? test : nullptr, known);
    known.isConditional |= test->loop != nullptr && !test->endsLoop;
  }
  return known;
}

}  // namespace inlay
