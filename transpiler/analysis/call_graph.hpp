#pragma once

#include <functional>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ir/kernel.hpp"

namespace inlay {

/// The destructors that run when an object of this type ends.
void forEachDestructor(const Type* type, const std::function<void(Function*)>& visit);

/// The functions that this one node calls, destructors of the value that it makes included.
void forEachCallee(const Expr& expr, const std::function<void(Function*)>& visit);

/// What some functions reach. A snapshot: it does not follow later changes.
class CallGraph {
 public:
  explicit CallGraph(const std::vector<Function*>& roots);
  explicit CallGraph(const Kernels& kernels);

  /// Callees come before their callers, except within a cycle.
  [[nodiscard]] const std::vector<Function*>& functions() const { return order_; }
  [[nodiscard]] bool isRecursive(const Function* function) const { return nodes_.at(function).isRecursive; }
  /// Whether each of the two reaches the other.
  [[nodiscard]] bool shareCycle(const Function* one, const Function* other) const {
    return nodes_.at(one).cycle == nodes_.at(other).cycle;
  }
  [[nodiscard]] std::size_t callCount(const Function* function) const {
    return nodes_.at(function).callCount;
  }
  /// Those that `root` reaches, and itself, without a walk of their bodies.
  [[nodiscard]] std::vector<Function*> reachedFrom(const Function* root) const;
  /// The functions that pass `test` or reach one that does.
  [[nodiscard]] std::set<const Function*> reaching(const std::function<bool(Function&)>& test) const;
  /// The Constant globals in use, each after those that its value mentions.
  [[nodiscard]] const std::vector<Variable*>& constants() const { return constants_; }
  /// The Shared and Uploaded variables in use.
  [[nodiscard]] const std::vector<Variable*>& deviceVariables() const { return deviceVariables_; }
  /// Each once.
  [[nodiscard]] const std::vector<Function*>& intrinsics() const { return intrinsics_; }
  [[nodiscard]] bool canFail() const { return canFail_; }
  [[nodiscard]] bool hasCycle() const { return hasCycle_; }
  /// It has a subscript or a `*` of its own.
  [[nodiscard]] bool followsPointers(const Function* function) const {
    return nodes_.at(function).followsPointers;
  }
  /// Once for each call.
  [[nodiscard]] const std::vector<const Function*>& callersOf(const Function* function) const {
    return nodes_.at(function).callers;
  }
  /// In expression nodes.
  [[nodiscard]] std::size_t sizeOf(const Function* function) const { return nodes_.at(function).size; }
  /// Every expression of every function and constant.
  void forEachExpr(const std::function<void(Expr*&)>& visit) const;

  /// `problem`, which is in `function`, with a note on how an entry point gets there.
  [[nodiscard]] Diagnostic explain(Diagnostic problem, const Function* function) const;

 private:
  struct Node {
    const Function* firstCaller = nullptr;
    Location firstCall;
    std::vector<const Function*> callers;
    std::size_t callCount = 0;
    std::size_t size = 0;
    std::size_t number = 0;
    std::size_t lowest = 0;
    std::size_t cycle = 0;
    bool followsPointers = false;
    bool isOnStack = false;
    bool isRecursive = false;
  };
  void visit(Function* function);
  void note(const Expr& expr);
  void addConstant(Variable* variable);

  std::unordered_map<const Function*, Node> nodes_;
  std::vector<Function*> order_;
  std::vector<Function*> stack_;
  std::vector<Variable*> constants_;
  std::vector<Variable*> deviceVariables_;
  std::vector<Function*> intrinsics_;
  std::unordered_set<const void*> seen_;  // of the last three
  bool canFail_ = false;
  bool hasCycle_ = false;
};

struct CallStep {
  const Function* function;
  Location call;  // where the frame before calls it
};

/// Adds how the entry point in `frames[0]` gets to `problem`, and moves it out of a library to the user's
/// call.
Diagnostic withCallChain(Diagnostic problem, std::vector<CallStep> frames);

}  // namespace inlay
