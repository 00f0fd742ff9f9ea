// The integers and addresses of a trace, as polynomials, and what its tests say about them.
#pragma once

#include "analysis/trace.hpp"
#include "ir/layout.hpp"
#include "ir/polynomial.hpp"

namespace inlay {

/// A polynomial that is not negative, provided that the premises are not.
struct Bound {
  Polynomial value;
  std::vector<Polynomial> premises = {};
  auto operator<=>(const Bound&) const = default;
};

/// What is known wherever control has got to.
struct PathFacts {
  std::set<Bound> bounds;
  std::map<Polynomial, bool> tests;  // those that are the same in all iterations
  bool isConditional = false;        // an iteration may not get there
  auto operator<=>(const PathFacts&) const = default;
};

/// Unsigned arithmetic and narrowing wrap, so a value may differ from its polynomial by multiples of
/// `period`.
struct Wrapping {
  static constexpr Int kNever = Int{1} << 100;
  Int period = kNever;
  bool isComputed = false;  // it takes more than narrowing a counter
  auto operator<=>(const Wrapping&) const = default;
};

/// Symbols have even numbers. The next odd one stands for the same in another iteration.
class Algebra {
 public:
  struct Symbol {
    enum class Kind : std::uint8_t {
      Other,
      Input,      // what `object` was at the launch
      Loaded,     // from the address in `operands`
      Quotient,   // of the two `operands`
      Remainder,  // likewise
      Choice,     // by the test in `operands`, of the next two
    };
    Kind kind = Kind::Other;
    const Value* value = nullptr;  // null for the trips that a loop has made
    bool varies = false;           // within one run of the parallel loop
    std::size_t serial = 0;        // of the point from which it has its value
    std::vector<Polynomial> operands = {};
    std::vector<Bound> bounds = {};
  };

  explicit Algebra(Trace& trace) : trace_(trace) {}

  /// An address counts bytes.
  Polynomial of(const Value* value);
  Wrapping wrappingOf(const Value* value);
  [[nodiscard]] const Symbol& operator[](Polynomial::Symbol symbol) const { return symbols_[symbol / 2]; }
  [[nodiscard]] bool varies(const Polynomial& polynomial) const;
  /// The pointer that an address is an offset from.
  [[nodiscard]] std::optional<Polynomial::Symbol> baseOf(const Polynomial& address) const;
  /// The other half of the same division, if that is computed anywhere.
  [[nodiscard]] std::optional<Polynomial::Symbol> counterpartOf(Polynomial::Symbol half) const;

  PathFacts knownAt(const Point& point);
  const Layout& layoutOf(const Type* type);

 private:
  /// What makes two symbols one.
  using Key = std::tuple<std::string, const void*, const void*, std::vector<Polynomial>>;

  Polynomial compute(const Value& value);
  Polynomial add(Symbol symbol);
  Polynomial unique(const Value& value);
  Polynomial shared(Key key, Symbol symbol);
  Polynomial ofPart(const Value& part);
  Polynomial ofRead(const Value& read);
  Polynomial ofOperation(const Value& operation);
  [[nodiscard]] Key keyOfDivision(const Value& division, bool isRemainder,
                                  const std::vector<Polynomial>& operands) const;
  void findWidened(const Value* value, std::set<const Value*>& seen, std::vector<Polynomial>& differences);
  Polynomial divided(const Value& value, bool isRemainder, const Polynomial& left, const Polynomial& right);
  std::optional<Polynomial> ofArithmetic(const Value& value, const std::vector<Polynomial>& operands);
  std::optional<Polynomial> ofMerge(const Value& merge);
  Polynomial choice(const Value& merge, const Value* test, const Polynomial& ifTrue,
                    const Polynomial& ifFalse);
  std::optional<Polynomial> stepFrom(const Value& counter, const Value* next);
  [[nodiscard]] bool mayBeNegative(const Polynomial& polynomial) const;
  void assume(const Value* test, bool holds, const Point* loopTest, PathFacts& known);

  Trace& trace_;
  std::deque<Symbol> symbols_;
  std::unordered_map<const Value*, Polynomial> polynomials_;
  std::unordered_map<const Value*, Wrapping> wrappings_;
  std::map<Key, Polynomial> shared_;
  std::map<const Type*, Layout> layouts_;
};

}  // namespace inlay
