// Finds which objects each access in a kernel may touch, separately for each chain of calls.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <unordered_map>

#include "analysis/call_graph.hpp"

namespace inlay {

struct Object;

struct InOrderOfCreation {
  using is_transparent = void;  // NOLINT(readability-identifier-naming)
  bool operator()(const Object* left, const Object* right) const;
};
using Refs = std::set<Object*, InOrderOfCreation>;

/// A variable, a temporary or something from the host, or a member of one. An array and its elements are one.
struct Object {
  Object* parent = nullptr;
  const Field* field = nullptr;
  const Variable* variable = nullptr;
  const Argument* argument = nullptr;  // what it came from the host through
  const Transfer* upload = nullptr;    // the Pointer or Sequence that it is behind
  const Transfer* embedded = nullptr;  // the innermost bound object that it is part of, within that upload
  bool isInLoop = false;               // each iteration of the parallel loop has its own
  bool standsForSet = false;           // for all of its objects
  bool isIndexed = false;              // it stands for several elements
  bool isPunned = false;               // one of its members may be reached under another's name
  std::size_t number = 0;
  std::map<const Field*, Object*> members = {};
  Refs targets = {};
  Object* firstTarget = nullptr;      // of those, the array or object that the launch has it point to
  const Transfer* pointer = nullptr;  // what it is, if it is a Pointer or a Set of the host's
  const Transfer* anyCase = nullptr;  // if it stands for a set; every way to the set shares it

  /// Lives in the host's memory in the ordinary call, rather than being the entry point's own copy.
  [[nodiscard]] bool isHosts() const {
    return argument != nullptr && (upload != nullptr || embedded != nullptr || argument->isReference());
  }
  [[nodiscard]] bool isPartOf(const Object& whole) const {
    return this == &whole || (parent != nullptr && parent->isPartOf(whole));
  }
  [[nodiscard]] const Object& root() const { return parent != nullptr ? parent->root() : *this; }
  /// All that an access to it may touch.
  [[nodiscard]] const Object& extent() const;
  [[nodiscard]] bool overlaps(const Object& other) const {
    return extent().isPartOf(other.extent()) || other.extent().isPartOf(extent());
  }
  /// Whether it is, or is part of, one of these imported members.
  [[nodiscard]] bool isWithin(const std::set<const Field*>& fields) const {
    return memberAmong(fields) != nullptr;
  }
  /// That member. A vector's elements are part of it.
  [[nodiscard]] const Field* memberAmong(const std::set<const Field*>& fields) const;
  /// Null for a temporary or a set.
  [[nodiscard]] const Type* type() const;
  /// For a message, in quotes.
  [[nodiscard]] std::string name() const;
};

inline bool InOrderOfCreation::operator()(const Object* left, const Object* right) const {
  return left->number < right->number;
}

/// The entry of the upload or the argument that an object of the host's lies in.
inline HostAccess& accessOf(HostAccesses& accesses, const Object& hosts) {
  return hosts.upload != nullptr ? accesses[*hosts.upload] : accesses[*hosts.argument];
}

/// One function as one chain of calls reaches it. Calls that pass no pointers, and recursive ones, share one.
struct Context {
  Function* function = nullptr;
  Context* caller = nullptr;
  Location call;
  bool isInLoop = false;
  /// Of its variables and temporaries, and under `function` of its result. A reference's points to its
  /// target.
  std::map<const void*, Object*> objects = {};
  std::map<std::pair<const Expr*, const Function*>, Context*> callees = {};
  std::unordered_map<const Expr*, Refs> reached = {};  // what each place may be, and each pointer lead to

  [[nodiscard]] const Refs& objectsOf(const Expr& expr) const;
  /// `problem`, with a note on how the entry point gets here.
  [[nodiscard]] Diagnostic explain(Diagnostic problem) const;
};

/// What the analysis of one kernel found. The first context is the kernel's.
struct PointsTo {
  std::deque<Object> objects;
  std::deque<Context> contexts;
  std::map<std::string, Variable> strings;  // a constant for each literal

  Object& create(Object object);
  Object& memberOf(Object& whole, const Field* field);
};

/// Where in the kernel something happens.
struct Site {
  const Expr& expr;
  bool isInLoop;
  const Context& context;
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

  virtual void read(const Site& /*site*/, Object& /*place*/) {}
  virtual void write(const Site& /*site*/, Object& /*place*/, const Type* /*type*/) {}
  /// A pointer of the host's is made to lead to one of `targets`.
  virtual void relink(const Site& /*site*/, Object& /*pointer*/, const Refs& /*targets*/) {}
  /// A pointer to `object` moves on to its neighbours.
  virtual void step(const Site& /*site*/, Object& /*object*/) {}
  /// Two addresses are compared or subtracted.
  virtual void compare(const Site& /*site*/, Object& /*left*/, Object& /*right*/) {}
  /// Its address becomes a number.
  virtual void expose(Object& /*object*/) {}
  /// An intrinsic does something that inlay cannot see.
  virtual void effect(const Site& /*site*/) {}
  virtual void call(const CallEdge& /*edge*/) {}
};

PointsTo followAccesses(const Kernel& kernel, AccessListener& listener);

}  // namespace inlay
