#include "resumable/self_calls.hpp"

#include <llvm/ADT/MapVector.h>

#include "analysis/liveness.hpp"
#include "ir/flow.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

// In bytes. A GPU reserves the array for every thread that it can hold.
constexpr std::size_t kLargestStack = std::size_t{32} * 1024;

class Rewriter {
 public:
  Rewriter(Program& program, Summaries& summaries, Function& function, const SelfCalls& found)
      : program_(program),
        summaries_(summaries),
        function_(function),
        calls_(found.calls),
        hoisted_(found.perLevel) {}

  Jumps run(unsigned limit) {
    live_ = liveAfter(function_.body, calls_);
    hasStack_ = std::ranges::any_of(calls_, [&](const Stmt* call) { return live_[call].doesMore; });
    if (!hasStack_) std::erase_if(hoisted_, [](const Variable* it) { return it->storage == Storage::Local; });
    declareVariables(limit);
    if (hasStack_ && layoutOf(pending_->type).size > kLargestStack) return Jumps::None;
    rewriteBody();
    return hasStack_ ? Jumps::WithStack : Jumps::AtEnd;
  }

 private:
  /// A reference becomes a pointer.
  const Type* assignable(const Type* type) {
    return type->isReference() ? program_.pointerTo(type->element) : program_.unqualified(type);
  }
  Expr* asValue(Expr* value) { return value->isPlace ? program_.addressOf(value) : value; }
  Expr* asPlaceOrValue(Variable* holder, bool isPlace) {
    return isPlace ? program_.deref(program_.value(holder)) : program_.value(holder);
  }
  Stmt* set(Expr* target, Expr* value) { return program_.evaluate(program_.assign(target, value)); }
  Expr* number(std::size_t value) { return program_.literal(program_.intType(), value); }
  Label* label(std::string name) { return program_.add(Label{std::move(name), true}); }

  Variable* addLocal(const std::string& name, const Type* type, Expr* value = nullptr) {
    Variable* local = program_.add(Variable{.name = name, .type = assignable(type), .inlineDepth = 1});
    top_.push_back(program_.declare(local, value));
    return local;
  }

  bool isSaved(const Stmt* call, const Variable* variable) {
    return variable != call->variable && live_[call].variables.contains(variable);
  }

  void declareVariables(unsigned limit) {
    Record& record = *program_.record("Pending");
    record.nameHint = function_.name;
    if (std::ranges::count_if(calls_, [&](const Stmt* call) { return live_[call].doesMore; }) > 1)
      callField_ = program_.addField(record, "call", program_.intType());
    for (Variable* variable : hoisted_) {
      const Type* type = variable->type;
      const bool isParameter = variable->storage == Storage::Parameter;
      Variable* home = variable;
      if (!isParameter || type->isReference() || type->isConst) {
        const bool isObject =
            !isParameter && variable->name == "self" && type->withoutReference()->record != nullptr;
        Expr* first = isParameter ? asValue(asPlaceOrLoad(variable)) : nullptr;
        home = addLocal(isObject ? lowerFirst(type->withoutReference()->record->name) : variable->name, type,
                        first);
        home->inlineDepth = variable->inlineDepth;
        if (isParameter) variable->name = variable->name == "self" ? "first" : "first_" + variable->name;
      }
      const bool needsField =
          std::ranges::any_of(calls_, [&](const Stmt* call) { return isSaved(call, variable); });
      homes_[variable] = {home, needsField ? program_.addField(record, home->name, home->type) : nullptr};
    }
    if (!hasStack_) return;
    pending_ = addLocal(
        "pending",
        program_.intern({.kind = TypeKind::Array, .element = program_.typeOf(&record), .count = limit}));
    waiting_ = addLocal("waiting", program_.intType(), number(0));
    isReturning_ = addLocal("isReturning", program_.boolType(), program_.boolean(false));
    if (!function_.result->is(TypeKind::Void)) result_ = addLocal("result", function_.result);
  }

  Expr* asPlaceOrLoad(Variable* variable) {
    return variable->type->isReference() ? program_.place(variable) : program_.value(variable);
  }

  Expr* slot(Field* field) {
    return program_.member(program_.index(program_.place(pending_), program_.value(waiting_)), field);
  }

  /// The stores into the parameters. A value that one of them, or the saving before, could spoil goes to
  /// `early`.
  Block passArguments(const Expr& call, Block& early) {
    Usage usage(function_, &summaries_);
    const bool arePure = std::ranges::all_of(
        call.operands, [&](const Expr* argument) { return usage.effects(argument).isPure(); });
    Block stores;
    std::vector<const Variable*> changed;
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
      auto* const found = homes_.find(function_.parameters[i]);
      if (found == homes_.end()) continue;
      Variable* home = found->second.variable;
      Expr* value = asValue(call.operand(i));
      if (value->is(ExprKind::Load) && value->operand()->variable == home && arePure) continue;
      const auto isMentioned = [&](const Variable* earlier) { return mentions(value, earlier); };
      if (!arePure || std::ranges::any_of(changed, isMentioned)) {
        Variable* next = program_.incidental("next_" + home->name, home->type);
        early.push_back(program_.declare(next, value));
        value = program_.value(next);
      }
      changed.push_back(home);
      stores.push_back(set(program_.place(home), value));
    }
    return stores;
  }

  Block jumpFor(const Stmt* call) {
    Block before;
    const Block stores = passArguments(*call->expr, before);
    Block after;
    if (live_[call].doesMore) {
      resumptions_.push_back(label("after_call" + std::to_string(resumptions_.size() + 1)));
      after.push_back(program_.labelled(StmtKind::Label, resumptions_.back()));
      if (callField_ != nullptr) before.push_back(set(slot(callField_), number(resumptions_.size())));
      for (const auto& [variable, home] : homes_) {
        if (!isSaved(call, variable)) continue;
        before.push_back(set(slot(home.field), program_.value(home.variable)));
        after.push_back(set(program_.place(home.variable), program_.load(slot(home.field))));
      }
      before.push_back(program_.evaluate(program_.increment(program_.place(waiting_))));
      if (call->variable != nullptr)
        after.push_back(set(program_.place(homes_[call->variable].variable), program_.value(result_)));
    }
    append(before, stores);
    before.push_back(program_.labelled(StmtKind::Goto, start_));
    after.insert(after.begin(), program_.scope(std::move(before)));
    return after;
  }

  Block rewritten(Stmt* stmt) {
    if (live_.contains(stmt)) return jumpFor(stmt);
    if (stmt->is(StmtKind::Return) && hasStack_) {
      Stmt* jump = program_.labelled(StmtKind::Goto, returned_);
      if (stmt->expr == nullptr) return {jump};
      return {result_ != nullptr ? set(program_.place(result_), asValue(stmt->expr))
                                 : program_.evaluate(stmt->expr),
              jump};
    }
    auto* const home = homes_.find(stmt->variable);
    if (home == homes_.end()) return {stmt};
    // It may be saved before it is set.
    Expr* value = stmt->expr->is(ExprKind::Uninitialized)
                      ? program_.node(ExprKind::Zero, home->second.variable->type, {})
                      : asValue(stmt->expr);
    Stmt* store = set(program_.place(home->second.variable), value);
    store->location = stmt->location;
    return {store};
  }

  Stmt* setReturning(bool value) { return set(program_.place(isReturning_), program_.boolean(value)); }

  /// Goes on with the call that has waited the shortest. It is reached through the start, since ptxas lets a
  /// warp's threads join up again only in a loop that has one entrance.
  Stmt* resumption() {
    Expr* pop = program_.increment(program_.place(waiting_));
    pop->op = Operator::PreDecrement;
    Block jumps;
    for (std::size_t i = 1; i <= resumptions_.size(); ++i) {
      if (callField_ != nullptr)
        jumps.push_back(program_.statement(StmtKind::Case, i < resumptions_.size() ? number(i) : nullptr));
      jumps.push_back(program_.labelled(StmtKind::Goto, resumptions_[i - 1]));
    }
    Stmt* jump = callField_ != nullptr
                     ? program_.statement(StmtKind::Switch, program_.load(slot(callField_)), jumps)
                     : jumps.front();
    return program_.branch(program_.value(isReturning_), {setReturning(false), program_.evaluate(pop), jump});
  }

  Block ending() {
    Expr* result = result_ != nullptr ? asPlaceOrValue(result_, function_.result->isReference()) : nullptr;
    Expr* isLast = program_.binary(Operator::Equal, program_.value(waiting_), number(0));
    return {program_.labelled(StmtKind::Label, returned_),
            program_.branch(isLast, {program_.statement(StmtKind::Return, result)}), setReturning(true),
            program_.labelled(StmtKind::Goto, start_)};
  }

  void rewriteBody() {
    Block body = function_.body;
    forEachExpr(body, [&](Expr*& expr) {
      auto* const home = homes_.find(expr->variable);
      if (home == homes_.end()) return;
      expr = expr->variable->type->isReference() ? asPlaceOrValue(home->second.variable, true)
                                                 : program_.place(home->second.variable, expr->location);
    });
    forEachBlock(body, [&](Block& block) {
      // So that what sets a hoisted counter is still printed in its loop's header.
      for (std::size_t i = 0; i < block.size(); ++i) {
        if (headerLength(block, i) != 0) block[i - 1]->location = block[i]->location;
      }
      for (Stmt* stmt : std::exchange(block, {})) append(block, rewritten(stmt));
    });
    const bool savesAny = hasStack_ && !pending_->type->element->record->fields.empty();
    function_.body = {
        program_.comment(std::string("It jumps in the place of calling itself") +
                         (savesAny ? "; `pending` holds what each such call has left to do." : "."))};
    append(function_.body, top_);
    function_.body.push_back(program_.labelled(StmtKind::Label, start_));
    if (hasStack_) function_.body.push_back(resumption());
    function_.body.push_back(program_.scope(std::move(body)));
    if (hasStack_) append(function_.body, ending());
  }

  struct Home {
    Variable* variable;
    Field* field;  // null if no call needs it afterwards
  };

  Program& program_;
  Summaries& summaries_;
  Function& function_;
  Block calls_;
  bool hasStack_ = false;
  std::vector<Variable*> hoisted_;
  std::map<const Stmt*, Live> live_;
  llvm::MapVector<const Variable*, Home> homes_;
  Block top_;
  Variable* pending_ = nullptr;
  Variable* waiting_ = nullptr;
  Variable* isReturning_ = nullptr;
  Variable* result_ = nullptr;
  Field* callField_ = nullptr;
  Label* start_ = label("start");
  Label* returned_ = label("returned");
  std::vector<Label*> resumptions_;
};

}  // namespace

Jumps jumpForSelfCalls(Program& program, Summaries& summaries, Function& function, const SelfCalls& found,
                       unsigned limit) {
  return Rewriter(program, summaries, function, found).run(limit);
}

}  // namespace inlay
