// How the places that a parallel loop touches move from one iteration to its neighbour.
#pragma once

#include <map>
#include <optional>

#include "analysis/effects.hpp"
#include "ir/program.hpp"

namespace inlay {

/// `array[index + terms + constant]`, where `index` is that of the loop or of its columns.
struct Stride {
  struct Term {
    Expr* value;
    bool isNegated;
  };
  Expr* array = nullptr;         // the same in all iterations
  std::vector<Term> terms = {};  // the same in a row
  Int constant = 0;

  /// Apart from `array` and `constant`.
  [[nodiscard]] bool hasTermsOf(const Stride& other) const;
};

class Strides {
 public:
  Strides(Program& program, Usage& usage, const Stmt& loop);

  /// Nothing unless neighbouring iterations have neighbouring elements here. Its expressions are new ones
  /// that name none of the body's variables.
  std::optional<Stride> of(const Expr& place);
  bool isSameInRow(const Expr& value);
  /// For one of a Stride's expressions: it can also be evaluated before the loop.
  [[nodiscard]] bool isSameInLoop(const Expr* value) const;

 private:
  /// A copy with the values of the body's constants in their place. Null if it has effects, may trap, or
  /// reads what may change.
  Expr* expanded(const Expr& expr);
  bool add(Expr* value, bool isNegated, Stride& stride, int& indices) const;

  Program& program_;
  const Variable* index_;
  const Variable* row_;
  std::set<const Variable*> changing_;
  std::map<const Variable*, const Expr*> values_;
  int steps_ = 0;
};

}  // namespace inlay
