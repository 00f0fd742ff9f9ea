#include "resumable/machine.hpp"

#include "inline/inline_body.hpp"
#include "ir/clone.hpp"
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"
#include "resumable/continuations.hpp"
#include "resumable/frame.hpp"
#include "resumable/homes.hpp"
#include "resumable/routines.hpp"

namespace inlay {
namespace {

constexpr std::size_t kLargestCheapRegister = 16;  // in bytes
constexpr std::size_t kLongestIfChain = 8;

/// A call, with what its caller needs afterwards.
struct Call {
  const Jump* jump;
  Suspension* suspension;
  bool isTail;
  std::vector<std::pair<Variable*, Expr*>> undone =
      {};  // registers that it steps by a constant, and steps back

  [[nodiscard]] Expr* valueFor(const Variable* shared) const {
    const auto change =
        std::ranges::find(jump->changes, shared, [](const auto& entry) { return entry.first; });
    return change != jump->changes.end() ? change->second : nullptr;
  }
};

/// `counter + 1`, or the like.
bool isStep(const Expr* value, const Variable* counter) {
  return value->is(ExprKind::Binary) && (value->op == Operator::Add || value->op == Operator::Subtract) &&
         counter->type->is(TypeKind::Integer) && value->operand()->is(ExprKind::Load) &&
         value->operand()->operand()->variable == counter && constantValue(value->operand(1));
}

class Builder {
 public:
  Builder(Program& program, const Addresses& addresses, const std::vector<Function*>& cycle,
          const Function& entry)
      : program_(program),
        addresses_(addresses),
        entry_(entry),
        routines_(copyRoutines(program, cycle, entry)) {}

  Machine build(unsigned limit) {
    findCalls();
    for (Variable* shared : routines_.registers) {
      if (shared != routines_.depth) chooseWhoRestores(shared);
    }
    pushes_ = std::ranges::count(calls_, false, &Call::isTail);
    chooseHeight();
    std::vector<Suspension*> suspensions;
    for (Call& call : calls_) {
      if (!call.isTail) chooseSaved(*call.suspension, kept_, summaries_);
      for (const auto& [shared, value] : call.jump->changes) {
        if (kept_.contains(shared) && !isUndone(call, shared)) call.suspension->saved.push_back({shared});
      }
      if (!call.isTail || !call.suspension->pinned.empty()) suspensions.push_back(call.suspension);
    }
    for (const Stmt* declaration : routines_.start) declaration->variable->storage = Storage::Local;
    top_ = routines_.start;
    if (routines_.functions.size() > 1)
      running_ = addLocal("running", program_.intType(), program_.number(0));
    if (pushes_ > 0 && height_ == nullptr)
      height_ = addLocal("height", program_.intType(), program_.number(0));

    Record& record = *program_.record("Frame");
    record.nameHint = entry_.name;
    if (pushes_ > 1) callField_ = program_.addField(record, "call", program_.intType());
    frames_ = program_.add(
        Variable{.name = "frames",
                 .type = program_.arrayOf(program_.typeOf(&record), pushes_ > 0 ? capacity(limit) : 1),
                 .inlineDepth = 1});
    const Frame frame(program_, record, suspensions, Frame::Sharing::Unions, [&] { return ownFrame(); });
    if (!record.fields.empty()) top_.push_back(program_.declare(frames_));
    for (Function* function : routines_.functions) frame.redeclare(*function);

    std::vector<Resumption> resumptions;
    resumptions.reserve(calls_.size());
    std::size_t number = 0;
    for (const Call& call : calls_)
      resumptions.push_back(resumptionOf(call, frame, call.isTail ? 0 : ++number));
    for (const Function* function : routines_.functions) storeResults(*function);
    const Continuations continuations = splitAtSuspensions(program_, routines_.functions, resumptions);
    append(top_, continuations.declarations);
    for (std::size_t i = 0; i < calls_.size(); ++i)
      frame.dropRepeatedSaves(*calls_[i].suspension, continuations.resumed[i]);
    const Block loops = pushes_ > 0 ? loopsWithStack(continuations) : loopWithoutStack();
    append(top_, loops);
    const bool hasStack = pushes_ > 0 && !record.fields.empty();
    top_.insert(
        top_.begin(),
        program_.comment(
            hasStack ? "Recursion as a loop: `frames` holds what each call that is under way still needs."
                     : "Recursion as a loop."));
    return {routines_.parameters, top_, {&entry_, hasStack ? frames_ : nullptr, height_}};
  }

 private:
  void findCalls() {
    for (Function* function : routines_.functions) {
      Block statements;
      std::map<const Stmt*, const Jump*> jumps;
      for (const Jump& jump : routines_.jumps) jumps[jump.stmt] = &jump;
      forEachStmt(function->body, [&](Stmt* stmt) {
        if (jumps.contains(stmt)) statements.push_back(stmt);
      });

      for (Suspension& suspension : suspensions_.emplace_back(
               findSuspensions(program_, addresses_, summaries_, *function, statements))) {
        const bool isLast = !suspension.live.doesMore &&
                            (suspension.stmt->is(StmtKind::Return) || function->result->is(TypeKind::Void));
        calls_.push_back({jumps[suspension.stmt], &suspension, isLast && !suspension.lendsMemory});
      }
    }
    for (Jump& jump : routines_.jumps) jump.dropUnchanged();
  }

  /// A register is `kept` if each call that changes it puts it back, so that the others need not save it.
  void chooseWhoRestores(Variable* shared) {
    if (std::ranges::any_of(
            calls_, [&](const Call& call) { return call.suspension->lasting->changing.contains(shared); }))
      return;
    bool isChanged = false;
    bool isChangedByTail = false;
    bool isOnlyStepped = true;
    bool isNeeded = false;
    bool isNeededUnchanged = false;
    for (const Call& call : calls_) {
      const Expr* value = call.valueFor(shared);
      const bool isLive = !partsOf(call.suspension->live.parts, shared).empty();
      isChanged |= value != nullptr;
      isChangedByTail |= value != nullptr && call.isTail;
      isOnlyStepped &= value == nullptr || isStep(value, shared);
      isNeeded |= isLive;
      isNeededUnchanged |= isLive && value == nullptr;
    }
    const bool isFree = isOnlyStepped && isNeeded && !isChangedByTail;
    // A tail call is worth more than saving a few bytes elsewhere.
    const bool spares =
        isNeededUnchanged && (!isChangedByTail || layoutOf(shared->type).size > kLargestCheapRegister);
    if (isChanged && !isFree && !spares) return;
    kept_.insert(shared);
    for (Call& call : calls_) {
      Expr* value = call.valueFor(shared);
      if (value == nullptr) continue;
      call.isTail = false;
      if (isStep(value, shared)) call.undone.emplace_back(shared, value);
    }
  }

  /// The depth is the stack's height, unless some call adds to only one of the two.
  void chooseHeight() {
    const auto stepsBoth = [&](const Call& call) {
      const Expr* value = call.valueFor(routines_.depth);
      if (value == nullptr) return call.isTail;
      return !call.isTail && isStep(value, routines_.depth) && constantValue(value->operand(1)) == 1;
    };
    if (pushes_ == 0 || !std::ranges::all_of(calls_, stepsBoth)) return chooseWhoRestores(routines_.depth);
    kept_.insert(height_ = routines_.depth);
    for (Jump& jump : routines_.jumps)
      std::erase_if(jump.changes, [&](const auto& change) { return change.first == height_; });
  }

  static bool isUndone(const Call& call, const Variable* shared) {
    return std::ranges::any_of(call.undone, [&](const auto& entry) { return entry.first == shared; });
  }

  /// Each level of depth takes one frame, and one more for each function that waits for a call without
  /// counting.
  [[nodiscard]] std::size_t capacity(unsigned limit) const {
    std::set<const Function*> uncounted;
    bool pinsAny = false;
    for (const Call& call : calls_) {
      if (!call.isTail && !call.suspension->stmt->expr->operands.back()->is(ExprKind::Binary))
        uncounted.insert(call.suspension->function);
      pinsAny |= !call.suspension->pinned.empty();
    }
    // A variable may be declared before the check that ends the level past the limit.
    return (std::size_t{limit} + (uncounted.empty() ? 0 : 1)) * (1 + uncounted.size()) + (pinsAny ? 1 : 0);
  }

  Variable* addLocal(std::string name, const Type* type, Expr* value) {
    Variable* local = program_.add(Variable{.name = std::move(name), .type = type, .inlineDepth = 1});
    top_.push_back(program_.declare(local, value));
    return local;
  }

  Expr* ownFrame() {
    return program_.index(program_.place(frames_),
                          height_ != nullptr ? program_.value(height_) : program_.number(0));
  }

  /// Where a function leaves a result of this type.
  Expr* resultHome(const Type* type) {
    const Type* home = homeType(program_, type);
    // A tail call may return a pointer with fewer qualifiers than its caller's.
    const auto similar =
        std::ranges::find_if(results_, [&](const Variable* result) { return isSimilar(result->type, home); });
    Variable* result = similar != results_.end()
                           ? *similar
                           : results_.emplace_back(addLocal("result", home, program_.zero(home)));
    return program_.place(result);
  }

  Expr* resultOfType(const Type* type) {
    Expr* place = viewOfHome(program_, resultHome(type), type);
    return type->isReference() ? place : program_.load(place);
  }

  /// Without a stack, the function that returns does so for all, and only the entry's result is wanted.
  void storeResults(const Function& function) {
    if (pushes_ == 0 && !entry_.result->is(TypeKind::Void)) return;
    std::set<const Stmt*> calls;
    for (const Jump& jump : routines_.jumps) calls.insert(jump.stmt);
    forEachStmt(function.body, [&](Stmt* stmt) {
      if (!stmt->is(StmtKind::Return) || stmt->expr == nullptr || calls.contains(stmt)) return;
      Expr* value = stmt->expr;
      if (pushes_ > 0 && !function.result->is(TypeKind::Void))
        value = storeInHome(program_, resultHome(function.result), function.result, value);
      *stmt = *program_.scope({program_.evaluate(value), program_.statement(StmtKind::Return)});
    });
  }

  /// Sets the registers. What must be evaluated before anything is saved goes to `early`.
  Block passArguments(const Call& call, Block& early) {
    Function& caller = *call.suspension->function;
    if (!facts_.contains(&caller))
      facts_.emplace(&caller, Facts{Usage(caller, &summaries_), addresses_.flowIn(caller)});
    auto& [usage, flow] = facts_.at(&caller);
    std::vector<std::pair<Variable*, Expr*>> pending = call.jump->changes;
    const auto evaluateEarly = [&](Variable* target, Expr*& value) {
      Variable* next = program_.incidental("next_" + target->name, target->type);
      early.push_back(program_.declare(next, value));
      value = program_.value(next);
    };
    const bool arePure = std::ranges::all_of(
        pending, [&](const auto& change) { return usage.effects(change.second).isPure(); });
    for (auto& [target, value] : pending) {
      value = storable(program_, value);
      if (!arePure) evaluateEarly(target, value);
    }
    Block stores;
    while (!pending.empty()) {
      const auto isReadBy = [&](Variable* target, const Expr* value) {
        return anyExpr(value, [&](const Expr* part) {
          return part->variable == target || flow.targetsOf(part->variable).contains({target});
        });
      };
      const auto isUnread = [&](const auto& change) {
        return std::ranges::none_of(pending, [&](const auto& other) {
          return &other != &change && isReadBy(change.first, other.second);
        });
      };
      auto next = std::ranges::find_if(pending, isUnread);
      if (next == pending.end()) {
        for (auto& [target, value] : pending) evaluateEarly(target, value);
        continue;
      }
      stores.push_back(storeInRegister(next->first, next->second));
      pending.erase(next);
    }
    return stores;
  }

  Stmt* storeInRegister(Variable* shared, Expr* value) {
    return isStep(value, shared) ? step(shared, *value, value->op)
                                 : program_.store(program_.place(shared), value);
  }

  Stmt* step(Variable* counter, const Expr& stepped, Operator op) {
    Expr* amount = clone(program_, stepped.operand(1));
    if (constantValue(amount) != 1)
      return program_.evaluate(program_.assign(program_.place(counter, stepped.location), amount, op));
    Expr* increment = program_.increment(program_.place(counter, stepped.location));
    if (op == Operator::Subtract) increment->op = Operator::PreDecrement;
    return program_.evaluate(increment);
  }

  Resumption resumptionOf(const Call& call, const Frame& frame, std::size_t number) {
    const Stmt& stmt = *call.suspension->stmt;
    Resumption made{call.suspension, {}, {}, !call.isTail};
    const Block stores = passArguments(call, made.leaving);
    if (!call.isTail) {
      if (callField_ != nullptr)
        made.leaving.push_back(
            program_.store(program_.member(ownFrame(), callField_), program_.number(number)));
      append(made.leaving, frame.save(*call.suspension));
    }
    append(made.leaving, stores);
    if (running_ != nullptr)
      made.leaving.push_back(program_.store(program_.place(running_), program_.number(call.jump->callee)));
    if (call.isTail) return made;
    made.leaving.push_back(program_.evaluate(program_.increment(program_.place(height_, stmt.location))));

    const Function& author = authorOf(*call.suspension);
    made.arriving = {
        program_.comment(author.displayName + ", after its call" +
                         (stmt.expr->location.inUserCode() ? " at " + stmt.expr->location.brief() : ""))};
    for (const auto& [shared, value] : call.undone)
      made.arriving.push_back(
          step(shared, *value, value->op == Operator::Add ? Operator::Subtract : Operator::Add));
    append(made.arriving, frame.restore(*call.suspension));
    if (stmt.is(StmtKind::Declare))
      made.arriving.push_back(program_.declare(stmt.variable, resultOfType(stmt.expr->function->result)));
    if (stmt.is(StmtKind::Return)) made.arriving.push_back(program_.statement(StmtKind::Return));
    return made;
  }

  /// Each of `blocks` under the test that `value` is its number.
  Block choose(const std::function<Expr*()>& value, const std::vector<Block>& blocks, std::size_t first) {
    Block chosen = blocks.back();
    if (blocks.size() <= kLongestIfChain) {
      for (std::size_t i = blocks.size() - 1; i-- > 0;)
        chosen = {program_.branch(program_.binary(Operator::Equal, value(), program_.number(first + i)),
                                  blocks[i], chosen)};
      return chosen;
    }
    Block cases;
    for (std::size_t i = 0; i < blocks.size(); ++i)
      append(cases, {program_.statement(StmtKind::Case,
                                        i + 1 < blocks.size() ? program_.number(first + i) : nullptr),
                     program_.scope(blocks[i])});
    return {program_.statement(StmtKind::Switch, value(), std::move(cases))};
  }

  Block bodies() {
    std::vector<Block> blocks;
    for (const Function* function : routines_.functions) {
      Block& block = blocks.emplace_back(function->body);
      if (running_ != nullptr)
        block.insert(
            block.begin(),
            program_.comment(function->displayName +
                             (function->isLibrary() ? "" : " (" + function->location.brief() + ")")));
    }
    return choose([&] { return program_.value(running_); }, blocks, 0);
  }

  Label* label(std::string name) { return program_.add(Label{std::move(name)}); }
  Stmt* at(Label* target) { return program_.labelled(StmtKind::Label, target); }

  void redirect(const Block& code, Label* onCall, Label* onReturn) {
    lowerSuspensions(code, [&] { return program_.labelled(StmtKind::Goto, onCall); });
    forEachStmt(code, [&](Stmt* stmt) {
      if (stmt->is(StmtKind::Return) && onReturn != nullptr)
        *stmt = *program_.labelled(StmtKind::Goto, onReturn);
    });
  }

  /// A loop whose body is left for the next round by jumping to `next`, and for what follows by jumping to
  /// `done`.
  Stmt* loop(Expr* condition, Block body, Label* next, Label* done) {
    replaceGotos(body, {next, done, next});
    return program_.statement(StmtKind::Loop, condition, {program_.scope(std::move(body)), at(next)});
  }

  Block loopWithoutStack() {
    Label* next = label("next_call");
    const Block body = bodies();
    redirect(body, next, nullptr);
    return {loop(nullptr, body, next, nullptr)};
  }

  /// A call in a loop finds its own number in the frame.
  void dropStoresOfCall(const Block& continuation, Int number) const {
    forEachStmt(continuation, [&](Stmt* leaving) {
      std::erase_if(leaving->body, [&](const Stmt* stmt) {
        return stmt->is(StmtKind::Expression) && stmt->expr->is(ExprKind::Assign) &&
               stmt->expr->operand()->field == callField_ && stmt->expr->operand(1)->integer == number;
      });
    });
  }

  Block loopsWithStack(const Continuations& continuations) {
    std::vector<Block> resumed;
    std::ranges::copy_if(continuations.resumed, std::back_inserter(resumed),
                         [](const Block& block) { return !block.empty(); });
    for (std::size_t i = 0; callField_ != nullptr && i < resumed.size(); ++i)
      dropStoresOfCall(resumed[i], i + 1);
    Expr* pop = program_.increment(program_.place(height_));
    pop->op = Operator::PreDecrement;
    Block up = {program_.evaluate(pop)};
    append(up, choose([&] { return program_.load(program_.member(ownFrame(), callField_)); }, resumed, 1));
    Stmt* finish = program_.statement(
        StmtKind::Return, entry_.result->is(TypeKind::Void) ? nullptr : resultOfType(entry_.result));
    const auto heightIs = [&](Operator op) {
      return program_.binary(op, program_.value(height_), program_.number(0));
    };
    const bool callsAgain = continuations.jumpsIntoBodies || contains(up, StmtKind::Suspend);
    Label* nextCall = label("next_call");
    Label* returned = label("returned");
    Label* nextReturn = label("next_return");
    redirect(up, nextCall, nextReturn);
    if (!callsAgain) {
      Block down = bodies();
      redirect(down, nextCall, returned);
      // In a switch, `break` cannot leave the loop by itself.
      if (down.back()->is(StmtKind::Switch)) {
        replaceGotos(down, {.byFalling = returned, .byContinue = nextCall});
        down.push_back(program_.labelled(StmtKind::Goto, returned));
      }
      return {loop(nullptr, down, nextCall, returned), at(returned),
              loop(heightIs(Operator::Greater), up, nextReturn, nullptr), finish};
    }
    for (Function* function : routines_.functions) nestAfterJumps(program_, function->body, StmtKind::Return);
    Block down = bodies();
    redirect(down, nextCall, returned);
    replaceGotos(down, {.byFalling = returned, .byContinue = nextCall});
    up.insert(up.begin(), program_.branch(heightIs(Operator::Equal), {finish}));
    return {program_.statement(StmtKind::Loop, nullptr,
                               {program_.scope(down), at(returned),
                                program_.comment("Return, until a caller has another call to make."),
                                loop(nullptr, up, nextReturn, nextCall), at(nextCall)})};
  }

  struct Facts {
    Usage usage;
    AddressFlow flow;
  };

  Program& program_;
  const Addresses& addresses_;
  const Function& entry_;
  Summaries summaries_;
  Routines routines_;
  std::deque<std::vector<Suspension>> suspensions_;  // of each function
  std::vector<Call> calls_;
  std::set<const Variable*> kept_;
  std::map<const Function*, Facts> facts_;
  std::size_t pushes_ = 0;  // the calls that are not tail calls
  Block top_;
  Variable* running_ = nullptr;  // which function runs next, if there are several
  Variable* frames_ = nullptr;
  Variable* height_ = nullptr;
  Field* callField_ = nullptr;
  std::vector<Variable*> results_;
};

}  // namespace

Machine buildMachine(Program& program, const Addresses& addresses, const std::vector<Function*>& cycle,
                     const Function& entry, unsigned limit) {
  return Builder(program, addresses, cycle, entry).build(limit);
}

}  // namespace inlay
