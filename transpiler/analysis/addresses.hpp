// Escape analysis: where the addresses of locals, and those that parameters hold, can get to.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "analysis/call_graph.hpp"

namespace inlay {

/// The memory that a place lies in.
struct Root {
  Variable* variable = nullptr;  // null for any memory that a stored pointer or a temporary may be
  bool isTarget = false;         // what this parameter points or refers to, not the variable itself

  auto operator<=>(const Root&) const = default;
};

using Roots = std::set<Root>;

/// What a function and its callees may do with the address of a root.
struct Exposure {
  bool isStored = false;  // where the analysis loses track of it, so the rest may hold too
  bool isReturned = false;
  bool isWritten = false;
  bool isObserved = false;  // compared, cast or stepped from, so that a copy would not do
  bool isTagged = false;    // made a pointer to a set

  [[nodiscard]] bool mayChange() const { return isStored || isWritten; }
  bool operator==(const Exposure&) const = default;
};

/// The answers for one function, whatever the order of its statements.
struct AddressFlow {
  std::map<Root, Exposure> exposures;
  std::unordered_map<const Variable*, Roots> targets;  // of its pointers and references
  std::unordered_map<const Expr*, Roots> arguments;    // of its calls

  [[nodiscard]] Exposure of(Root root) const;
  [[nodiscard]] const Roots& targetsOf(const Variable* variable) const;
};

class Addresses {
 public:
  explicit Addresses(const CallGraph& graph);

  /// The function may be newer than the graph, but not its callees. Leaves out the bodies of `skipped`.
  [[nodiscard]] AddressFlow flowIn(const Function& function, const Block& skipped = {}) const;

  /// Of what a pointer or reference parameter leads to.
  [[nodiscard]] Exposure ofTarget(const Variable* parameter) const;

 private:
  std::unordered_map<const Variable*, Exposure> parameters_;
};

}  // namespace inlay
