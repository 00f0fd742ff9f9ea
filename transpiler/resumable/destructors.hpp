// The part of `spellOutLifetimes` that ends objects.
#pragma once

#include <map>

#include "analysis/call_graph.hpp"
#include "ir/program.hpp"

namespace inlay {

/// C++ runs a destructor by itself, so a recursive one can neither count its depth nor be suspended. This
/// moves its body to a plain function, and so that of each class that holds such an object.
class Destructors {
 public:
  Destructors(Program& program, const CallGraph& graph);

  /// The functions that end such objects, and must now do so by `stepsToDestroy`.
  [[nodiscard]] const std::set<const Function*>& users() const { return users_; }

  [[nodiscard]] bool runsMovedBody(const Type* type) const;
  /// In the order of C++.
  [[nodiscard]] std::vector<Expr*> stepsToDestroy(const Expr* place) const;

 private:
  Program& program_;
  std::map<const Function*, Function*> bodies_;  // by the empty destructor that is left
  std::set<const Function*> users_;
};

}  // namespace inlay
