// What is still needed once a statement has run.
#pragma once

#include <map>
#include <set>

#include "ir/tree.hpp"

namespace inlay {

/// A variable, or a member of one at any depth.
struct Part {
  Variable* variable;
  std::vector<Field*> members = {};

  auto operator<=>(const Part&) const = default;
  [[nodiscard]] const Type* type() const { return members.empty() ? variable->type : members.back()->type; }
  [[nodiscard]] bool contains(const Part& other) const;
};

using Parts = std::set<Part>;

/// Adds the parts that `expr` mentions. Each can be assigned, unless it is a whole variable.
void addParts(const Expr* expr, Parts& parts);

/// Those of one variable that no other contains, ordered by name.
std::vector<Part> partsOf(const Parts& parts, Variable* variable);

struct Live {
  Parts parts;            // that may be used before they are declared or assigned again
  bool doesMore = false;  // than to jump, and to return nothing

  bool operator==(const Live&) const = default;
};

/// For each of `wanted`, which are statements in `body`. It knows nothing of destructors, nor of uses through
/// pointers.
std::map<const Stmt*, Live> liveAfter(const Block& body, const Block& wanted);

}  // namespace inlay
