// A CRTP base is always part of the class that it names, so that whole object is what a launch copies.
#pragma once

#include "analysis/call_graph.hpp"
#include "ir/program.hpp"

namespace inlay {

class CuriousBases {
 public:
  explicit CuriousBases(const CallGraph& graph);

  struct Whole {
    std::vector<Record*> classes;  // from the base, one step down at a time
    std::size_t hostOffset = 0;    // of the base in the last
  };
  /// Nothing unless this is such a base, and the kernel casts it down.
  [[nodiscard]] std::optional<Whole> wholeOf(const Type* base) const;

 private:
  std::map<const Record*, Record*> derived_;
};

/// Has the kernel take the whole object in the place of a reference to its base.
void passWhole(Program& program, Kernel& kernel, Argument& argument, const CuriousBases::Whole& whole);

}  // namespace inlay
