// One walk through a kernel, into its calls, that notes where each value comes from. It is static single
// assignment form, in which what a read of a variable yields is worked out only when it is asked for.
#pragma once

#include <deque>

#include "analysis/points_to.hpp"
#include "analysis/touches.hpp"
#include "analysis/updates.hpp"

namespace inlay {

struct ParallelLoop;
struct Value;

/// A place in the flow of control, after one event.
struct Point {
  enum class Kind : std::uint8_t {
    Start,
    Store,       // of `value` to `object`
    Assumption,  // that `value` is `holds`
    Join,        // of `predecessors`, or of any points up to `last` if there are none
    LoopHead,    // joins the way in and, if there is one, the way round
    Iteration,   // the same for a parallel loop
  };
  Kind kind = Kind::Start;
  std::size_t serial = 0;
  const Point* previous = nullptr;    // the last point on every way here
  const Point* assumption = nullptr;  // the last of that kind among those, or this one
  const ParallelLoop* loop = nullptr;

  Object* object = nullptr;
  const Value* value = nullptr;
  bool holds = false;                // of a store: it certainly sets the object
  bool endsLoop = false;             // the assumption is a loop's test
  bool isOnlyExit = false;           // from that loop
  const Context* context = nullptr;  // of a store or an assumption
  const Value* address = nullptr;  // of a store, if it sets only one of the elements that `object` stands for
  Location location = {};          // likewise, if it is an assignment

  std::vector<const Point*> predecessors = {};
  std::size_t last = 0;  // the serial of the last store that may come between `previous` and a join
};

struct Value {
  enum class Kind : std::uint8_t {
    Number,     // an integer, or a record of zeros
    Unknown,    // depends on the operands in some way
    Iteration,  // counts up to its operand
    Address,    // of `object`
    Part,       // the address of the member `field`, or of the base `type`, in the `whole` at the operand
    Step,       // the first operand, moved by `number` times the second, in elements of `whole`
    Operation,  // `op`, or else what `expr` computes
    Read,       // of one of `places`, whose address is the operand
    Merge,      // one operand for each predecessor of `point`; of `object`, if it merges stores
  };
  Kind kind = Kind::Unknown;
  const Type* type = nullptr;
  std::vector<const Value*> operands = {};
  const Point* point = nullptr;
  Int number = 0;
  Operator op = Operator::None;
  const Expr* expr = nullptr;
  const Field* field = nullptr;
  const Type* whole = nullptr;
  Object* object = nullptr;
  std::vector<Object*> places = {};
  const Context* context = nullptr;  // of a Read that the code spells
  bool isPlace = false;              // of a Merge: it is the address of a `type`

  /// Its `type` may then be that of what is there.
  [[nodiscard]] bool isAddress() const {
    return is(Kind::Address) || is(Kind::Part) || is(Kind::Step) || isPlace || type->is(TypeKind::Pointer) ||
           type->isReference();
  }
  [[nodiscard]] bool is(Kind other) const { return kind == other; }
};

/// A parallel loop's use of memory that its iterations share.
struct Access {
  Touch touch;
  const Context* context = nullptr;
  Object* object = nullptr;
  const Point* point = nullptr;
  const Value* address = nullptr;  // null in code that the walk did not enter
  const Value* bytes = nullptr;    // of a function like memcpy
  const Value* stored = nullptr;
  const Stmt* statement = nullptr;  // if it is an update, which then counts as this one access
  std::optional<Update> update = {};
};

struct ParallelLoop {
  const Context* context;
  const Stmt* stmt;  // null for the loops in code that the walk did not enter
  const Point* head = nullptr;
  std::vector<const Value*> indices = {};  // together they tell the iterations apart
  std::vector<Access> accesses = {};
  Refs written = {};
  bool isReduction = false;
  bool hasCriticalSection = false;
};

class Trace {
 public:
  /// `perThread` lists the members that are the host's, but of which each thread has its own.
  Trace(const Kernel& kernel, PointsTo& pointsTo, const std::set<const Field*>& perThread, Refs sharedLocals);
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;

  [[nodiscard]] const std::deque<ParallelLoop>& loops() const { return loops_; }
  [[nodiscard]] const std::deque<Point>& points() const { return points_; }
  [[nodiscard]] const std::deque<Value>& values() const { return values_; }
  /// The values that leave the kernel.
  [[nodiscard]] const std::vector<const Value*>& results() const { return results_; }
  /// Those that steer it.
  [[nodiscard]] const std::vector<const Value*>& tests() const { return tests_; }

  /// All threads use the same one.
  [[nodiscard]] bool isShared(const Object& object) const;
  /// Anything in the kernel may change it.
  [[nodiscard]] bool isWritten(const Object& object) const;
  /// A single variable or member, whose every change the walk has seen.
  [[nodiscard]] bool isTracked(const Object& object) const;
  /// Those that may change the object, in order.
  [[nodiscard]] std::vector<const Point*> storesTo(const Object& object) const;

  /// For a read of what is tracked, the value that was stored there, if there is one. Otherwise `value`.
  const Value* resolve(const Value* value);

 private:
  class Walker;

  const Value* add(Value value) { return &values_.emplace_back(std::move(value)); }
  const Value* readOf(Object& object, const Type* type, const Point* point);
  const Value* storedIn(const Value& read);
  const Value* memberOf(const Value* record, const Field& field);
  Object* objectAt(const Value* address);

  PointsTo& pointsTo_;
  const std::set<const Field*>& perThread_;
  Refs sharedLocals_;
  std::deque<ParallelLoop> loops_;
  std::deque<Point> points_;
  std::deque<Value> values_;
  std::vector<const Value*> results_;
  std::vector<const Value*> tests_;
  std::map<const Object*, Refs> written_;                      // by their roots
  std::map<const Object*, Refs> writtenUnseen_;                // likewise
  std::map<const Object*, std::vector<const Point*>> stores_;  // likewise
  std::unordered_map<const Value*, const Value*> resolved_;
  std::map<std::pair<const Point*, const Object*>, const Value*> merges_;
};

/// The last point that is on every way to both.
const Point* commonPoint(const Point* left, const Point* right);

}  // namespace inlay
