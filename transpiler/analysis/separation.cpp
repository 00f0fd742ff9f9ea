// Supposes that two accesses meet, and shows that they are then in one iteration. An offset is taken apart
// like a number into digits: if `row * width + column` is the same in both and each column is below the
// width, then so are the rows and the columns.
#include "analysis/separation.hpp"

#include <numeric>
#include <utility>

namespace inlay {
namespace {

using SymbolKind = Algebra::Symbol::Kind;

constexpr int kLongestProof = 3000;  // in steps
constexpr std::size_t kMostFootprints = 16;

const Condition kAlways = {{}};

std::optional<Condition> both(const std::optional<Condition>& one, const std::optional<Condition>& other) {
  if (!one || !other) return std::nullopt;
  Condition all;
  for (const std::set<Polynomial>& first : *one) {
    for (std::set<Polynomial> second : *other) {
      second.insert(first.begin(), first.end());
      all.insert(std::move(second));
    }
  }
  return all;
}

/// Is negative for the same integers, and has no common factor.
Polynomial reduced(const Polynomial& value) {
  const Polynomial variable = value - value.constantTerm();
  long long divisor = 0;
  for (const auto& [factors, coefficient] : variable.terms())
    divisor = std::gcd(divisor, static_cast<long long>(coefficient));
  const Int constant = value.constantTerm();
  return variable.dividedBy(divisor).quotient + (constant >= 0 ? constant : constant - divisor + 1) / divisor;
}

/// Nothing is gained by an alternative that asks for more than another.
void addAlternatives(Condition& condition, const Condition& more) {
  for (const std::set<Polynomial>& next : more) {
    if (std::ranges::any_of(condition, [&](const auto& known) { return std::ranges::includes(next, known); }))
      continue;
    std::erase_if(condition, [&](const auto& known) { return std::ranges::includes(known, next); });
    condition.insert(next);
  }
}

}  // namespace

Separation::Separation(Algebra& algebra, const ParallelLoop& loop,
                       std::function<bool(const Object&)> isCheckable,
                       std::function<bool(const Object&)> isAssigned)
    : algebra_(algebra),
      loop_(loop),
      isCheckable_(std::move(isCheckable)),
      isAssigned_(std::move(isAssigned)) {
  for (const Value* index : loop.indices) indices_.merge(algebra.of(index).symbols());
}

Refs Separation::targetsOf(Symbol base) const {
  const Value& value = *algebra_[base].value;
  if (value.is(Value::Kind::Address)) return {value.object};
  if (algebra_[base].kind == SymbolKind::Input && value.places[0]->firstTarget != nullptr &&
      !isAssigned_(*value.places[0]))
    return {value.places[0]->firstTarget};
  Refs targets;
  for (const Object* place : value.places) targets.insert(place->targets.begin(), place->targets.end());
  return targets;
}

/// With `x` in the place of `x / n * n + x % n`.
Polynomial Separation::rejoined(Polynomial address) const {
  for (const Symbol symbol : address.symbols()) {
    const std::optional<Symbol> quotient = algebra_.counterpartOf(symbol);
    if (algebra_[symbol].kind != SymbolKind::Remainder || !quotient) continue;
    const std::vector<Polynomial>& operands = algebra_[symbol].operands;
    const Polynomial whole = Polynomial::of(*quotient) * operands[1] + Polynomial::of(symbol);
    const Polynomial joined =
        address + address.dividedBy(Polynomial::of(symbol)).quotient * (operands[0] - whole);
    if (!joined.symbols().contains(*quotient)) address = joined;
  }
  return address;
}

void Separation::expand(Footprint footprint, std::vector<Footprint>& found) {
  const std::optional<Symbol> base = algebra_.baseOf(footprint.address);
  if (base && algebra_[*base].kind == SymbolKind::Choice && found.size() < kMostFootprints) {
    const std::vector<Polynomial>& operands = algebra_[*base].operands;
    for (const bool holds : {true, false}) {
      Footprint one = footprint;
      one.address = one.address - Polynomial::of(*base) + operands[holds ? 1 : 2];
      one.known.isConditional = true;
      if (algebra_.varies(operands[0]) ||
          one.known.tests.try_emplace(operands[0], holds).first->second == holds)
        expand(std::move(one), found);
    }
    return;
  }
  // As when a switch on the class finds a member of a base.
  const Value* merge = base ? algebra_[*base].value : nullptr;
  if (merge != nullptr && merge->is(Value::Kind::Merge) && merge->point->kind == Point::Kind::Join &&
      merge->point->loop == &loop_ && !merge->operands.empty() &&
      found.size() + merge->operands.size() <= kMostFootprints && --expansions_ >= 0) {
    for (const Value* operand : merge->operands) {
      Footprint one = footprint;
      one.address = one.address - Polynomial::of(*base) + algebra_.of(operand);
      one.known.isConditional = true;
      const Wrapping wrapping = algebra_.wrappingOf(operand);
      one.wrapping = {std::min(one.wrapping.period, wrapping.period),
                      one.wrapping.isComputed || wrapping.isComputed};
      expand(std::move(one), found);
    }
    return;
  }
  const Refs targets = base ? targetsOf(*base) : Refs();
  const auto mayBeIt = [&](const Object* target) {
    return target->standsForSet || &target->root() == footprint.root;
  };
  footprint.address = rejoined(footprint.address);
  if (targets.empty() || std::ranges::any_of(targets, mayBeIt)) found.push_back(std::move(footprint));
}

std::optional<std::vector<Footprint>> Separation::footprintsOf(const Access& access) {
  if (access.address == nullptr) return std::nullopt;
  const Expr& place = *access.touch.place;
  // A bit-field shares its bytes with its neighbours.
  const bool isBitField = place.field != nullptr && place.field->bitWidth;
  const Type* type = isBitField ? place.operand()->type : targetTypeOf(place);
  std::vector<Footprint> found;
  expansions_ = kMostFootprints;
  expand({&access.object->root(), algebra_.of(isBitField ? access.address->operands[0] : access.address),
          access.bytes != nullptr ? algebra_.of(access.bytes) : Int{algebra_.layoutOf(type).size},
          algebra_.knownAt(*access.point), algebra_.wrappingOf(access.address)},
         found);
  return found;
}

Polynomial Separation::inOtherIteration(const Polynomial& polynomial) const {
  return polynomial.renamed([&](Symbol symbol) { return algebra_[symbol].varies ? symbol | 1U : symbol; });
}

Polynomial Separation::withEqual(const Polynomial& polynomial) const {
  return polynomial.renamed(
      [&](Symbol symbol) { return equal_.contains(symbol & ~1U) ? symbol & ~1U : symbol; });
}

std::optional<Polynomial::Symbol> Separation::latestIn(const Polynomial& polynomial) const {
  const std::set<Symbol> symbols = polynomial.symbols();
  if (symbols.empty()) return std::nullopt;
  return *std::ranges::max_element(symbols, {}, [&](Symbol symbol) {
    return std::tuple(algebra_[symbol].varies, algebra_[symbol].serial, symbol);
  });
}

/// Only in terms of earlier symbols, so that replacing each by a bound comes to an end.
std::vector<Bound> Separation::boundsOn(Symbol symbol) const {
  std::vector<Bound> found;
  const auto consider = [&](Bound bound, bool isOfOtherIteration) {
    const auto adapted = [&](const Polynomial& value) {
      return withEqual(isOfOtherIteration ? inOtherIteration(value) : value);
    };
    bound.value = adapted(bound.value);
    for (Polynomial& premise : bound.premises) premise = adapted(premise);
    if (latestIn(bound.value) == symbol) found.push_back(std::move(bound));
  };
  for (const Bound& bound : bounds_) consider(bound, false);
  for (const Bound& bound : algebra_[symbol].bounds) consider(bound, symbol % 2 != 0);
  return found;
}

std::optional<Condition> Separation::byBounds(const Polynomial& value, bool mayAsk) {
  const Symbol symbol = *latestIn(value);
  const Polynomial slope = value.dividedBy(Polynomial::of(symbol)).quotient;
  Condition found;
  for (const Bound& bound : boundsOn(symbol)) {
    // If `weight` is not negative, then `value` is at least what is left without so many of the bound.
    const auto [weight, rest] = slope.dividedBy(bound.value.dividedBy(Polynomial::of(symbol)).quotient);
    if (rest != 0) continue;
    std::optional<Condition> condition = neverNegative(weight, mayAsk);
    for (const Polynomial& premise : bound.premises) {
      if (condition) condition = both(condition, neverNegative(premise, mayAsk));
    }
    if (condition) condition = both(condition, neverNegative(value - weight * bound.value, mayAsk));
    if (condition) addAlternatives(found, *condition);
    if (found == kAlways) break;
  }
  return found.empty() ? std::nullopt : std::optional(found);
}

bool Separation::isCheckable(Symbol symbol) const {
  const Algebra::Symbol& known = algebra_[symbol];
  return known.kind == SymbolKind::Input && isCheckable_(*known.value->places[0]) &&
         known.value->type->isIntegral();
}

std::optional<Condition> Separation::neverNegative(const Polynomial& value, bool mayAsk) {
  if (const std::optional<Int> constant = value.constant())
    return *constant >= 0 ? std::optional(kAlways) : std::nullopt;
  if (--steps_ < 0 || !value.isSmall()) return std::nullopt;
  const bool canAsk =
      mayAsk && std::ranges::all_of(value.symbols(), [&](Symbol symbol) { return isCheckable(symbol); });
  if (std::optional<Condition> condition = byBounds(value, mayAsk && !canAsk)) return condition;
  // It is no use to ask that a loop be short.
  const auto grows = [](const auto& term) { return !term.first.empty() && term.second > 0; };
  return canAsk && std::ranges::any_of(value.terms(), grows) ? std::optional(Condition{{reduced(value)}})
                                                             : std::nullopt;
}

/// At most, in the magnitudes of what a launch can see. Any other number counts as 1, which `isGuess`.
Polynomial Separation::magnitudeOf(const Polynomial& value, bool& isGuess) {
  Polynomial above;  // how far it can be from 0, on each side
  Polynomial below;
  for (const auto& [factors, coefficient] : value.terms()) {
    Polynomial product = std::max(coefficient, -coefficient);
    bool hasSign = true;
    for (const Symbol factor : factors) {
      const Polynomial next = magnitudeOf(factor, isGuess);
      if (product.isSmall() && next.isSmall()) product = product * next;
      const Value* known = algebra_[factor].value;
      hasSign &= known != nullptr && known->is(Value::Kind::Iteration);
    }
    if (!hasSign || coefficient > 0) above = above + product;
    if (!hasSign || coefficient < 0) below = below + product;
  }
  return above.withGreaterTermsOf(below);
}

Polynomial Separation::magnitudeOf(Symbol symbol, bool& isGuess) {
  if (isCheckable(symbol)) return Polynomial::of(symbol);
  const auto falls = [](const auto& term) { return term.second < 0; };
  for (const Bound& bound : --steps_ < 0 ? std::vector<Bound>() : boundsOn(symbol)) {
    const auto [slope, limit] = bound.value.dividedBy(Polynomial::of(symbol));
    if (std::ranges::all_of(slope.terms(), falls) && !limit.symbols().contains(symbol))
      return magnitudeOf(limit - std::min<Int>(limit.constantTerm(), 0), isGuess);
  }
  isGuess = true;
  return 1;
}

/// Numbers that have wrapped are equal if their polynomials are a period apart, which these rule out.
std::optional<std::set<Polynomial>> Separation::marginsOf(const Meeting& meeting) {
  if (meeting.wrapping.period == Wrapping::kNever) return std::set<Polynomial>();
  bool isGuess = false;
  const Polynomial margin =
      std::min(meeting.wrapping.period, Int{1} << 62) - magnitudeOf(meeting.left - meeting.right, isGuess);
  if (margin.constantTerm() <= 0 || (isGuess && meeting.wrapping.isComputed && !meeting.isInArray))
    return std::nullopt;
  return margin.constant() ? std::set<Polynomial>() : std::set{margin - 1};
}

/// Also of pointers that change places on each trip of a loop, which differ if they did before.
bool Separation::areDifferentArrays(Symbol one, Symbol other, std::set<std::pair<Symbol, Symbol>>& supposed) {
  if (one / 2 == other / 2 || --steps_ < 0) return false;
  if (!supposed.emplace(one, other).second) return true;
  const auto alternatives = [&](Symbol symbol) {
    const Algebra::Symbol& base = algebra_[symbol];
    if (base.kind == SymbolKind::Choice) return std::vector{base.operands[1], base.operands[2]};
    std::vector<Polynomial> all;
    for (const Value* operand :
         base.value->is(Value::Kind::Merge) ? base.value->operands : std::vector<const Value*>())
      all.push_back(algebra_.of(operand));
    return all;
  };
  std::vector<Polynomial> left = alternatives(one);
  std::vector<Polynomial> right = alternatives(other);
  const Algebra::Symbol& first = algebra_[one];
  const Algebra::Symbol& second = algebra_[other];
  if (left.empty() && right.empty()) {
    const Refs these = targetsOf(one);
    const Refs those = targetsOf(other);
    return these.size() == 1 && those.size() == 1 && !(*these.begin())->standsForSet &&
           !(*those.begin())->standsForSet && &(*these.begin())->root() != &(*those.begin())->root();
  }
  const bool areChosenTogether =
      !first.varies && first.kind == second.kind && left.size() == right.size() &&
      (first.kind == SymbolKind::Choice ? first.operands[0] == second.operands[0]
                                        : first.value->point == second.value->point);
  if (!areChosenTogether && (right.empty() || (!left.empty() && first.serial > second.serial))) {
    right.assign(left.size(), Polynomial::of(other));
  } else if (!areChosenTogether) {
    left.assign(right.size(), Polynomial::of(one));
  }
  return std::ranges::equal(left, right, [&](const Polynomial& a, const Polynomial& b) {
    const std::optional<Symbol> baseOfA = algebra_.baseOf(a);
    const std::optional<Symbol> baseOfB = algebra_.baseOf(b);
    return baseOfA && baseOfB && areDifferentArrays(*baseOfA, *baseOfB, supposed);
  });
}

std::optional<Proviso> Separation::refuteByBases(const Meeting& meeting, Meetings others) {
  const std::optional<Symbol> left = algebra_.baseOf(meeting.left);
  const std::optional<Symbol> right = algebra_.baseOf(meeting.right);
  if (!left || !right) return refute(std::move(others));
  others.push_back({meeting.left - Polynomial::of(*left), meeting.right - Polynomial::of(*right),
                    meeting.leftSize, meeting.rightSize, nullptr, meeting.wrapping, meeting.isInArray});
  if (*left == *right) return refute(std::move(others));
  if (std::set<std::pair<Symbol, Symbol>> supposed; areDifferentArrays(*left, *right, supposed))
    return Proviso();

  // If no two pointers in a list lead to the same array, these are one pointer.
  const Algebra::Symbol& first = algebra_[*left];
  const Algebra::Symbol& second = algebra_[*right];
  if (first.kind != SymbolKind::Loaded || second.kind != SymbolKind::Loaded ||
      meeting.root->upload == nullptr || first.value->places.size() != 1 ||
      first.value->places != second.value->places || loop_.isReduction)
    return std::nullopt;
  const Object& holder = *first.value->places[0];
  if (!holder.isHosts() || isAssigned_(holder)) return std::nullopt;
  others.push_back({first.operands[0], inOtherIteration(second.operands[0]), sizeof(void*), sizeof(void*),
                    &holder.root(), algebra_.wrappingOf(first.value->operands[0]), meeting.isInArray});
  std::optional<Proviso> proviso = refute(std::move(others));
  if (!proviso) return proviso;
  const bool isHandle = holder.pointer != nullptr && holder.pointer->form == Transfer::Form::Set;
  proviso->distinct.insert(isHandle ? holder.pointer : meeting.root->upload);
  proviso->isUnlikely |= holder.field != nullptr && holder.pointer != nullptr &&
                         holder.pointer->host.kind != HostType::Kind::SmartPointer &&
                         holder.pointer->extent == nullptr;
  return proviso;
}

std::optional<Proviso> Separation::refuteIfEqual(Symbol symbol, Meetings others) {
  const std::optional<Symbol> counterpart = algebra_.counterpartOf(symbol);
  if (counterpart && equal_.contains(*counterpart)) {
    const std::vector<Polynomial>& operands = algebra_[symbol].operands;
    if (!algebra_.varies(operands[1]))
      others.push_back({operands[0], inOtherIteration(operands[0]), 1, 1, nullptr,
                        algebra_.wrappingOf(algebra_[symbol].value->operands[0])});
  }
  equal_.insert(symbol);
  std::optional<Proviso> proviso = refute(std::move(others));
  equal_.erase(symbol);
  return proviso;
}

std::optional<Proviso> Separation::refuteByDigits(const Meeting& meeting, const Meetings& others) {
  const Polynomial difference = meeting.left - meeting.right;
  std::set<Polynomial> strides;
  for (const Symbol symbol : difference.symbols()) {
    const Polynomial stride = difference.dividedBy(Polynomial::of(symbol)).quotient;
    if (algebra_[symbol].varies && !algebra_.varies(stride)) strides.insert({stride, 0 - stride});
  }
  std::optional<Proviso> found;
  for (const Polynomial& stride : strides) {
    // A stride is more likely to be positive than all of its terms are to be negative.
    if (stride == 1 || std::ranges::none_of(stride.terms(), [](const auto& term) { return term.second > 0; }))
      continue;
    const auto [high, low] = difference.dividedBy(stride);
    const Int carried = stride.constant() ? low.constantTerm() / *stride.constant() : 0;
    for (const Int carry : {carried, carried + 1, carried - 1}) {
      const Polynomial rest = low - stride * carry;
      std::optional<Condition> fits = neverNegative(stride - meeting.leftSize - rest, mayAsk_);
      if (fits) fits = both(fits, neverNegative(stride - meeting.rightSize + rest, mayAsk_));
      if (!fits) continue;
      Meetings digits = others;
      digits.insert(digits.end(), {{rest, 0, meeting.leftSize, meeting.rightSize}, {high + carry, 0}});
      std::optional<Proviso> proviso = refute(std::move(digits));
      if (!proviso) continue;
      proviso->condition = *both(proviso->condition, fits);
      if (proviso->condition == kAlways) return proviso;
      if (!found) found = proviso;
      addAlternatives(found->condition, proviso->condition);
      found->distinct.merge(proviso->distinct);
      found->isUnlikely |= proviso->isUnlikely;
      found->margins.merge(proviso->margins);
    }
  }
  return found;
}

std::optional<Proviso> Separation::refute(Meetings meetings) {
  if (!indices_.empty() && std::ranges::includes(equal_, indices_)) return Proviso();
  if (meetings.empty() || --steps_ < 0) return std::nullopt;
  Meeting meeting = std::move(meetings.back());
  meetings.pop_back();
  for (Polynomial* part : {&meeting.left, &meeting.right, &meeting.leftSize, &meeting.rightSize})
    *part = withEqual(*part);
  if (meeting.root != nullptr) return refuteByBases(meeting, std::move(meetings));

  std::optional<std::set<Polynomial>> margins = marginsOf(meeting);
  std::optional<Proviso> proviso = margins ? refuteExactly(meeting, meetings) : std::nullopt;
  if (!proviso) return refute(std::move(meetings));
  proviso->margins.merge(*margins);
  return proviso;
}

std::optional<Proviso> Separation::refuteExactly(const Meeting& meeting, const Meetings& others) {
  const Polynomial difference = meeting.left - meeting.right;
  if (neverNegative(difference - meeting.rightSize, false) ||
      neverNegative(0 - difference - meeting.leftSize, false))
    return Proviso();
  if (const std::optional<Symbol> latest = latestIn(difference);
      latest && meeting.leftSize == 1 && meeting.rightSize == 1) {
    const Polynomial change = Polynomial::of(*latest | 1U) - Polynomial::of(*latest & ~1U);
    if (difference == change || difference == 0 - change) return refuteIfEqual(*latest & ~1U, others);
  }
  return refuteByDigits(meeting, others);
}

std::optional<Proviso> Separation::prove(const Footprint& one, const Footprint& other) {
  for (const auto& [test, holds] : one.known.tests) {
    const auto same = other.known.tests.find(test);
    if (same != other.known.tests.end() && same->second != holds) return Proviso();
  }
  bounds_ = one.known.bounds;
  for (Bound bound : other.known.bounds) {
    bound.value = inOtherIteration(bound.value);
    for (Polynomial& premise : bound.premises) premise = inOtherIteration(premise);
    bounds_.insert(std::move(bound));
  }
  for (const Symbol index : indices_)
    bounds_.insert(algebra_[index].bounds.begin(), algebra_[index].bounds.end());
  const Wrapping wrapping{std::min(one.wrapping.period, other.wrapping.period),
                          one.wrapping.isComputed || other.wrapping.isComputed};
  for (const bool mayAsk : {false, true}) {
    mayAsk_ = mayAsk && !loop_.isReduction;
    steps_ = kLongestProof;
    std::optional<Proviso> proviso =
        refute({{one.address, inOtherIteration(other.address), one.size, inOtherIteration(other.size),
                 one.root, wrapping, !one.known.isConditional && !other.known.isConditional}});
    if (proviso) return proviso;
  }
  return std::nullopt;
}

bool Separation::certainlyMeet(const Footprint& one, const Footprint& other) {
  const auto isPredictable = [&](const Footprint& footprint) {
    return !footprint.known.isConditional &&
           std::ranges::all_of(footprint.address.symbols(), [&](Symbol symbol) {
             return !algebra_[symbol].varies || indices_.contains(symbol) ||
                    algebra_[symbol].value == nullptr;
           });
  };
  if (!isPredictable(one) || !isPredictable(other)) return false;
  return std::ranges::any_of(loop_.indices, [&](const Value* index) {
    const Polynomial stride = other.address.dividedBy(algebra_.of(index)).quotient;
    const Polynomial difference = one.address - other.address;
    return algebra_.of(index->operands[0]).constant().value_or(2) > 1 &&
           (difference == stride || difference == 0 - stride);
  });
}

}  // namespace inlay
