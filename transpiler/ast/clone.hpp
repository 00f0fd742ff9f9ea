#pragma once

#include <unordered_map>

#include "ast/program.hpp"

namespace inlay {

/// Makes deep copies in which each declared variable and each label is a new one.
class Cloner {
 public:
  explicit Cloner(Program& program) : program_(program) {}

  /// Later copies use the returned variable in the place of `original`.
  Variable* redeclare(const Variable* original);
  Expr* clone(const Expr* expr);
  Block clone(const Block& block);
  Function* clone(const Function& function);

 private:
  Program& program_;
  std::unordered_map<const Variable*, Variable*> variables_;
  std::unordered_map<const Label*, Label*> labels_;
};

inline Expr* clone(Program& program, const Expr* expr) { return Cloner(program).clone(expr); }

}  // namespace inlay
