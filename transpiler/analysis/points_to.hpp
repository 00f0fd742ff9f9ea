// Finds which objects each access in a kernel may touch, separately for each chain of calls.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "analysis/call_graph.hpp"

namespace inlay {

/// A variable, a temporary or something from the host, or a member of one. An array and its elements are one.
struct Object {
  Object* parent = nullptr;
  const Field* field = nullptr;
  const Variable* variable = nullptr;
  const Argument* argument = nullptr;  // what it came from the host through
  const Transfer* upload = nullptr;    // the Pointer or Sequence that it is behind
  const Transfer* embedded = nullptr;  // the innermost bound object that it is part of, within that upload
  bool isInLoop = false;               // each iteration of the parallel loop has its own
  bool dependsOnIteration = false;
  bool standsForSet = false;  // for all of its objects
  std::size_t number = 0;

  struct Ref {
    Object* object;
    bool varies;  // got by an index that may differ between the iterations of the parallel loop
    bool operator<(const Ref& other) const {
      return std::pair(object->number, varies) < std::pair(other.object->number, other.varies);
    }
  };
  std::map<const Field*, Object*> members = {};
  std::set<Ref> targets = {};

  /// Lives in the host's memory in the ordinary call, rather than being the entry point's own copy.
  [[nodiscard]] bool isHosts() const {
    return argument != nullptr && (upload != nullptr || embedded != nullptr || argument->isReference());
  }
};

using Refs = std::set<Object::Ref>;

/// Where in the kernel something happens.
struct Site {
  const Expr& expr;
  bool isInLoop;
  std::function<Diagnostic(Diagnostic)> explain;
};

/// One function calls another. Each is named by its context, which stands for the chains of calls that lead
/// there; the kernel's is null.
struct CallEdge {
  const void* from;
  const void* to;
  const Expr& expr;
  const Function& callee;
  const Refs& object;  // what the first parameter may refer to
};

/// Told of each access, perhaps many times.
class AccessListener {
 public:
  AccessListener() = default;
  AccessListener(const AccessListener&) = delete;
  AccessListener& operator=(const AccessListener&) = delete;
  virtual ~AccessListener() = default;

  /// `expr` is a place or a pointer, and may be or lead to these objects.
  virtual void reach(const Expr& /*expr*/, const Refs& /*objects*/) {}
  virtual void read(const Site& /*site*/, Object::Ref /*place*/) {}
  /// `isUpdate`: the new value is computed from the old, or each iteration stores another.
  virtual void write(const Site& /*site*/, Object::Ref /*place*/, const Type* /*type*/, bool /*isUpdate*/) {}
  /// A pointer to `object` moves on to its neighbours.
  virtual void step(const Site& /*site*/, Object& /*object*/) {}
  virtual void compare(const Site& /*site*/, Object& /*left*/, Object& /*right*/) {}
  /// An intrinsic does something that inlay cannot see.
  virtual void effect(const Site& /*site*/) {}
  virtual void call(const CallEdge& /*edge*/) {}
  /// Nothing more follows, and the objects are about to go.
  virtual void finish() {}
};

/// Which iterations of a two-dimensional loop are told apart: all, or only those within a row or a column.
enum class Iterations : std::uint8_t { All, WithinRow, WithinColumn };

void followAccesses(const Kernel& kernel, AccessListener& listener, Iterations iterations);

}  // namespace inlay
