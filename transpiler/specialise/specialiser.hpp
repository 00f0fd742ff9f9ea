// The partial evaluator's own declarations.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "analysis/effects.hpp"
#include "specialise/budget.hpp"
#include "specialise/tracked_variables.hpp"
#include "specialise/value_table.hpp"

namespace inlay {

/// A copy of a function for what is known of its arguments.
struct Instance {
  Function* function = nullptr;
  std::vector<bool> takes = {};  // for each of the original's parameters, whether it still has it
  Known result = {};
  std::optional<std::size_t> depth = {};  // among the unfinished ones, while it is one
  bool isCalledEarly = false;             // before it was finished, so its parameters must stay
};

/// What all copies share. It chooses the one that a call gets.
class Specialiser {
 public:
  Specialiser(Program& program, const LiveGraph& graph, Knowledge& knowledge, GraphReader& reader,
              ValueTable& table, Function& kernel, std::size_t mostObjects);

  /// The kernel's copy keeps all parameters that are not exact.
  Function* specialiseKernel(const std::vector<Known>& arguments);
  /// Some copy reads an address from the table.
  [[nodiscard]] bool leavesPointers() const { return leavesPointers_; }

  /// As much of what is known of the arguments as is worth a copy, and within the budget.
  std::vector<Known> keyFor(const Function& callee, std::vector<Known> arguments);
  /// It may be unfinished, if the call is recursive.
  Instance& instanceFor(Function& callee, const std::vector<Known>& key);
  /// The argument for which a call is better made once for each object that it may be.
  [[nodiscard]] std::optional<std::size_t> positionToSplit(const Function& callee,
                                                           const std::vector<Known>& key) const;
  /// Whether nothing could tell if this reference led to a copy. The call's result may be `isLoaded` at once.
  [[nodiscard]] bool mayGetCopy(const Function& callee, std::size_t position, bool isLoaded) const;
  /// The same for a local that the call is to leave as it is.
  [[nodiscard]] bool onlyReads(const Function& callee, std::size_t position, bool isLoaded) const;
  [[nodiscard]] bool isRecursive(const Function& function) const { return calls_.isRecursive(&function); }
  const TrackedVariables& trackedIn(Function& function);

  Program& program;
  Knowledge& knowledge;
  GraphReader& reader;
  ValueTable& table;
  Budget budget;

 private:
  using Key = std::pair<const Function*, std::vector<Known>>;

  [[nodiscard]] bool leadsToObject(Known value) const;
  bool mayCallBack(const Key& key);
  void fill(Instance& instance, Function& source, const std::vector<Known>& key);
  void describe(Function& copy, const Function& source, Known subject, const Type* type);

  Function& kernel_;
  CallGraph calls_;
  Addresses addresses_;
  Summaries summaries_;
  std::set<const Function*> readingTags_;
  std::set<const Function*> reachingCycles_;
  std::unordered_map<const Function*, TrackedVariables> tracked_;
  std::map<Key, Instance> instances_;
  std::size_t depth_ = 0;
  std::size_t callsBack_ = 0;
  bool leavesPointers_ = false;
};

struct Choice;

/// What an expression has become.
struct Residual {
  Expr* code = nullptr;            // may be null if it is exactly known
  Known known = {};                // of its value or, for a place, of where that lies
  Expr* effect = nullptr;          // runs first
  const Choice* choice = nullptr;  // if it only chooses between objects
};

struct Choice {
  Expr* condition;
  Residual ifTrue;
  Residual ifFalse;
};

/// Writes the body of one copy.
class BodySpecialiser {
 public:
  BodySpecialiser(Specialiser& owner, Function& source, Known subject)
      : owner_(owner),
        program_(owner.program),
        knowledge_(owner.knowledge),
        reader_(owner.reader),
        source_(source),
        tracked_(owner.trackedIn(source)),
        subject_(subject),
        isUnstructured_(isUnstructured(source.body)),
        state_{.values = std::vector<Known>(tracked_.size())} {}

  /// Gives `copy` the parameters that are not exact.
  void declareParameters(Function& copy, const std::vector<Known>& key);
  /// Returns what is known of the result.
  Known writeBody(Function& copy);
  /// It has made a recursive call that only some iterations get to.
  [[nodiscard]] bool isBranching() const { return isBranching_; }
  /// In the place of that: a call for each object that this argument may be.
  Known writeSplit(Function& copy, const std::vector<Known>& key, std::size_t position);

 private:
  /// What holds at one point of the code.
  struct State {
    std::vector<Known> values;  // of the tracked variables
    bool isReached = true;
    std::size_t tests = 0;  // that are not known, and that have decided the way here

    bool operator==(const State& other) const {
      return values == other.values && isReached == other.isReached;
    }
  };
  struct Local {
    Variable* copy;  // null for a reference to a place that is exactly known
    Known target;    // of a reference
  };
  /// Where jumps go, with what holds when they get there.
  struct Landing {
    Label* label = nullptr;  // null while `break` or `continue` still gets there
    std::optional<State> state = {};
  };

  // expressions.cpp
  Residual evaluate(const Expr& source, bool isLoaded = false);
  std::vector<Residual> evaluateOperands(const Expr& source);
  Expr* codeOf(const Residual& residual, const Expr& source);
  Expr* codeOf(const Expr& source) { return codeOf(evaluate(source), source); }
  Expr* effectsOf(const Residual& residual);
  Expr* inOrder(Expr* first, Expr* second);
  Residual rebuilt(const Expr& source, std::span<const Residual> operands, Known known = {});
  /// Drops the operands' code if the result is exact.
  Residual folded(const Expr& source, std::span<const Residual> operands, Known known);
  Residual variable(const Expr& source);
  Residual part(const Expr& source, const Type* whole, const KnownPart& which);
  Residual index(const Expr& source);
  Residual load(const Expr& source);
  Expr* copyOf(Known place, const Type* type, const Expr& source);
  Residual cast(const Expr& source);
  /// Those that an integer, or the tag of a handle, may have.
  [[nodiscard]] std::optional<std::set<Int>> valuesOf(Known known) const;
  Known fromSet(Known handle, const Expr& source);
  Residual arithmetic(const Expr& source);
  Known combine(Operator op, const Type* type, const Type* leftType, Known left, Known right);
  Residual logical(const Expr& source);
  Residual conditional(const Expr& source);
  Residual change(const Expr& source);
  void store(const Expr& place, Known value);
  Known current(const Expr& place);
  Residual aggregate(const Expr& source);
  /// What stays known of a place for a pointer or a reference to it.
  static Known forAlias(Known place, const Expr& source);

  // calls.cpp
  Residual call(const Expr& source, bool isLoaded);
  Residual callWith(const Expr& source, std::vector<Residual> arguments);
  void passCopy(Residual& argument, const Expr& source);
  void noteTouched(Known value);

  // statements.cpp
  void bind(const Variable& source, Residual value, const Expr& initializer, Block& out);
  Block write(const Block& block);
  void write(const Stmt& stmt, Block& out);
  void writeEffects(const Residual& residual, Block& out);
  Stmt* shellOf(const Stmt& stmt);
  void merge(const State& other);
  /// The same for the other side of the last test.
  void rejoin(const State& other);
  void jump(const Stmt& stmt, Landing& landing, Block& out);
  void land(const Landing& landing, Block& out);
  void writeBranch(const Stmt& stmt, Block& out);
  void writeSwitch(const Stmt& stmt, Block& out);
  void writeCase(const Stmt& stmt, Block& out);

  // loops.cpp
  bool unroll(const Stmt& loop, Block& out);
  void writeLoop(const Stmt& loop, Block& out);
  void forgetChanged(const Stmt& loop);

  /// The switch that is being written.
  struct Selection {
    State entry;
    std::optional<std::set<const Stmt*>> cases;  // that can be taken, if that is known
    bool isDissolved;
  };

  Specialiser& owner_;
  Program& program_;
  Knowledge& knowledge_;
  GraphReader& reader_;
  Function& source_;
  const TrackedVariables& tracked_;
  Known subject_;  // the object that the copy is for, if any
  bool isUnstructured_;
  bool isBranching_ = false;
  State state_;
  Known lastTagged_;  // the handle whose tag has been asked for last
  llvm::DenseMap<const Variable*, Local> locals_;
  std::map<const Label*, Landing> labels_;
  Landing* breaks_ = nullptr;
  Landing* continues_ = nullptr;
  const Selection* selection_ = nullptr;
  std::optional<Known> result_;
  std::size_t stores_ = 0;      // to tracked variables
  std::vector<Known> touched_;  // the places in the graph that have been read or passed on
  std::deque<Choice> choices_;
};

}  // namespace inlay
