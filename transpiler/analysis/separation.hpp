// Proves that the accesses of two iterations of a parallel loop never touch the same bytes.
#pragma once

#include "analysis/algebra.hpp"

namespace inlay {

/// Where an access may be.
struct Footprint {
  const Object* root;  // null if the address is only an offset
  Polynomial address;
  Polynomial size;
  PathFacts known;
  Wrapping wrapping;
  auto operator<=>(const Footprint&) const = default;
};

/// What a launch must find for a proof to hold.
struct Proviso {
  Condition condition = {{}};               // on symbols that are Input
  std::set<const Transfer*> distinct = {};  // no two of these pointers lead to the same memory

  std::set<Polynomial> margins = {};  // by which indices do not wrap; the symbols stand for magnitudes

  bool isUnlikely = false;  // one of the `distinct` is a member that does not own what it points to

  [[nodiscard]] bool isEmpty() const { return condition.contains({}) && distinct.empty() && margins.empty(); }
};

class Separation {
 public:
  /// A condition may depend on the inputs that `isCheckable`. A launch can check no pointer that
  /// `isAssigned`.
  Separation(Algebra& algebra, const ParallelLoop& loop, std::function<bool(const Object&)> isCheckable,
             std::function<bool(const Object&)> isAssigned);

  /// One for each array that the address may be chosen from. Nothing if the address is unknown.
  std::optional<std::vector<Footprint>> footprintsOf(const Access& access);
  std::optional<Proviso> prove(const Footprint& one, const Footprint& other);
  /// Neighbouring iterations meet, whatever the data.
  bool certainlyMeet(const Footprint& one, const Footprint& other);

 private:
  using Symbol = Polynomial::Symbol;

  /// Two stretches of bytes that are supposed to overlap; with sizes of 1, two numbers that are equal.
  struct Meeting {
    Polynomial left;
    Polynomial right;
    Polynomial leftSize = 1;
    Polynomial rightSize = 1;
    const Object* root = nullptr;  // what both are addresses in
    Wrapping wrapping = {};
    bool isInArray = false;  // every iteration uses them as indices, so they are below an array's size
  };
  using Meetings = std::vector<Meeting>;

  void expand(Footprint footprint, std::vector<Footprint>& found);
  [[nodiscard]] Polynomial rejoined(Polynomial address) const;
  [[nodiscard]] Polynomial inOtherIteration(const Polynomial& polynomial) const;
  [[nodiscard]] Polynomial withEqual(const Polynomial& polynomial) const;
  [[nodiscard]] Refs targetsOf(Symbol base) const;
  bool areDifferentArrays(Symbol one, Symbol other, std::set<std::pair<Symbol, Symbol>>& supposed);

  [[nodiscard]] bool isCheckable(Symbol symbol) const;
  Polynomial magnitudeOf(const Polynomial& value, bool& isGuess);
  Polynomial magnitudeOf(Symbol symbol, bool& isGuess);
  std::optional<std::set<Polynomial>> marginsOf(const Meeting& meeting);

  std::optional<Proviso> refute(Meetings meetings);
  std::optional<Proviso> refuteExactly(const Meeting& meeting, const Meetings& others);
  std::optional<Proviso> refuteByBases(const Meeting& meeting, Meetings others);
  std::optional<Proviso> refuteByDigits(const Meeting& meeting, const Meetings& others);
  std::optional<Proviso> refuteIfEqual(Symbol symbol, Meetings others);
  std::optional<Condition> neverNegative(const Polynomial& value, bool mayAsk);
  std::optional<Condition> byBounds(const Polynomial& value, bool mayAsk);
  [[nodiscard]] std::optional<Symbol> latestIn(const Polynomial& polynomial) const;
  [[nodiscard]] std::vector<Bound> boundsOn(Symbol symbol) const;

  Algebra& algebra_;
  const ParallelLoop& loop_;
  std::function<bool(const Object&)> isCheckable_;
  std::function<bool(const Object&)> isAssigned_;
  std::set<Symbol> indices_;

  int expansions_ = 0;  // that are left for one access

  // Of the proof that is under way.
  std::set<Bound> bounds_;
  std::set<Symbol> equal_;  // in both iterations
  bool mayAsk_ = false;
  int steps_ = 0;
};

}  // namespace inlay
