#pragma once

#include <functional>
#include <set>
#include <unordered_map>

#include "ir/program.hpp"

namespace inlay {

/// Makes deep copies in which each declared variable and each label is a new one.
class Cloner {
 public:
  explicit Cloner(Program& program) : program_(program) {}

  /// Later copies use the returned variable in the place of `original`.
  Variable* redeclare(const Variable* original);
  /// Later copies use `variable` in the place of `original`.
  void substitute(const Variable* original, Variable* variable) { variables_[original] = variable; }
  /// The next copy of `block` gets other labels than the last.
  void renewLabels(const Block& block);

  Expr* clone(const Expr* expr);
  Block clone(const Block& block);
  Function* clone(const Function& function);

 private:
  Program& program_;
  std::unordered_map<const Variable*, Variable*> variables_;
  std::unordered_map<const Label*, Label*> labels_;
};

/// Sends calls of some functions to copies of them, which call the copies in turn.
class Redirector {
 public:
  /// `change` is applied to each copy, before its calls are redirected.
  Redirector(Program& program, std::set<const Function*> copied, std::function<void(Function&)> change)
      : program_(program), copied_(std::move(copied)), change_(std::move(change)) {}

  void operator()(Expr* call);

 private:
  Program& program_;
  std::set<const Function*> copied_;
  std::function<void(Function&)> change_;
  std::unordered_map<const Function*, Function*> copies_;
};

inline Expr* clone(Program& program, const Expr* expr) { return Cloner(program).clone(expr); }

}  // namespace inlay
