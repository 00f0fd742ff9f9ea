#include "resumable/phases.hpp"

#include <llvm/ADT/MapVector.h>

#include <ranges>

#include "analysis/call_graph.hpp"
#include "inline/tidy.hpp"
#include "inline/tidy_expressions.hpp"
#include "ir/clone.hpp"
#include "ir/flow.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

// In bytes. Each thread of a loop takes its own copy of what is no larger, which can then stay in registers.
constexpr std::size_t kLargestCopy = 256;

class Splitter {
 public:
  Splitter(Program& program, Kernel& kernel, Diagnostics& diagnostics)
      : program_(program),
        kernel_(kernel),
        serial_(*kernel.function),
        diagnostics_(diagnostics),
        frame_(*program.record("Frame")) {
    frame_.nameHint = kernel.entry->name + (isIdentifier(kernel.variant) ? "_" + kernel.variant : "");
    due_ = program.addField(frame_, "due", program.intType());
    kernel.frame = program.typeOf(&frame_);
  }

  void run() {
    Usage whole(serial_, &summaries_);
    kernel_.isInOrder = !hasBackwardLabel(serial_.body) && !anyStmt(serial_.body, [](const Stmt* stmt) {
      return stmt->isLoop() && !stmt->is(StmtKind::ParallelFor) &&
             contains(stmt->body, StmtKind::ParallelFor);
    });
    std::vector<Stmt*> inScope;
    takeLoops(serial_.body, inScope);
    Block start = moveParameters();
    takePrologue(whole);
    serial_.parameters.push_back(frameParameter_ =
                                     program_.parameter("frame", program_.referenceTo(kernel_.frame)));
    frameParameter_->inlineDepth = 1;
    for (auto& [variable, slot] : lasting_) slot.field = addField(*variable, slot.declaration);
    for (Stmt* loop : loops_) kernel_.loops.push_back(kernelFor(loop));
    finishSerial(std::move(start));
  }

 private:
  struct Slot {
    const Stmt* declaration;
    Field* field = nullptr;
  };

  /// Leaves a Label in each loop's place. The jump to it must skip no declaration, so all that are in scope
  /// last.
  void takeLoops(Block& block, std::vector<Stmt*>& inScope) {
    const std::size_t outer = inScope.size();
    for (Stmt*& stmt : block) {
      if (stmt->is(StmtKind::Declare)) inScope.push_back(stmt);
      if (!stmt->is(StmtKind::ParallelFor)) {
        takeLoops(stmt->body, inScope);
        takeLoops(stmt->orElse, inScope);
        continue;
      }
      for (const Stmt* declaration : inScope) lasting_.insert({declaration->variable, {declaration}});
      loops_.push_back(stmt);
      stmt = program_.labelled(
          StmtKind::Label,
          resumptions_.emplace_back(program_.add(Label{"after_loop" + std::to_string(loops_.size()), true})));
    }
    inScope.resize(outer);
  }

  /// Each kernel gets its own copy of a parameter, so one that changes, or that a pointer may lead to, lasts
  /// too.
  Block moveParameters() {
    Usage usage(serial_, &summaries_);
    Block copies;
    for (Variable*& parameter : serial_.parameters) {
      if (parameter->type->isReference() || (!usage.of(parameter).isModified && !usage.of(parameter).escapes))
        continue;
      Variable* local = std::exchange(parameter, program_.add(*parameter));
      local->storage = Storage::Local;
      ++parameter->inlineDepth;
      lasting_.insert({local, {copies.emplace_back(program_.declare(local, program_.value(parameter)))}});
    }
    return copies;
  }

  /// The declarations at the start that each kernel can repeat.
  void takePrologue(Usage& usage) {
    const auto lasts = [&](const Expr* expr) { return lasting_.contains(expr->variable); };
    Block rest;
    bool isAtStart = true;
    bool followsPrologue = false;
    for (Stmt* stmt : serial_.body) {
      const bool declares = stmt->is(StmtKind::Declare);
      const Effects effects = declares ? usage.effects(stmt->expr) : Effects();
      isAtStart &= isComment(stmt) || (declares && effects.isPure());
      const bool repeats = isAtStart && declares && !effects.readsMemory && !anyExpr(stmt->expr, lasts) &&
                           isSimple(stmt->variable->type) && !usage.of(stmt->variable).isModified &&
                           !usage.of(stmt->variable).escapes;
      if (repeats) lasting_.erase(stmt->variable);
      if (!stmt->isTrailing || !followsPrologue) (repeats ? prologue_ : rest).push_back(stmt);
      followsPrologue = repeats;
    }
    serial_.body = std::move(rest);
  }

  Field* addField(Variable& variable, const Stmt* declaration) {
    const auto refuse = [&](const std::string& why, const std::string& advice) {
      const Location location = variable.location.inUserCode() ? variable.location : kernel_.entry->location;
      diagnostics_.error(
          withCallChain({location, quote(variable.name) + why, {{{}, advice}}}, {{&serial_, {}}}));
    };
    if (variable.type->isReference() && declaration->expr->is(ExprKind::Temporary))
      variable.type = variable.type->element;
    if (needsDestruction(variable.type)) {
      refuse(" has a destructor, so it cannot last from one kernel of this entry point to the next",
             "end its scope before the parallel_for, or declare it in the body");
    }
    if (std::ranges::count(kernel_.arguments, &variable, &Argument::scratchInLoop) != 0) {
      refuse(
          " has a member under 'per_thread', so an entry point with several phases can use it only inside "
          "its loops",
          "keep the scratch space in a local variable");
    }
    const Type* type = variable.type->isReference() ? program_.pointerTo(variable.type->element)
                                                    : program_.unqualified(variable.type);
    // An array cannot be assigned, but a struct round it can.
    if (type->is(TypeKind::Array) && !declaration->expr->is(ExprKind::Uninitialized))
      type = program_.typeOf(program_.record("List", {{"items", type}}));
    Field* field = program_.addField(frame_, variable.name, type);
    field->alignment = variable.alignment;
    return field;
  }

  Expr* slotOf(Variable* frame, Field* field) { return program_.member(program_.place(frame), field); }

  Expr* due(Variable* frame) { return program_.load(slotOf(frame, due_)); }
  Expr* number(std::size_t value) { return program_.literal(program_.intType(), value); }
  Stmt* returnIf(Expr* condition) {
    return program_.branch(condition, {program_.statement(StmtKind::Return)});
  }

  /// What stands for a variable that lasts.
  Expr* placeOf(Variable* frame, Variable* variable) {
    Expr* slot = slotOf(frame, lasting_[variable].field);
    if (variable->type->isReference()) return program_.deref(program_.load(slot));
    return variable->type->is(TypeKind::Array) && slot->type->record != nullptr
               ? program_.member(slot, slot->type->record->fields[0])
               : slot;
  }

  Function* kernelFor(Stmt* loop) {
    Function* function = program_.add(serial_);
    function->comment.clear();
    function->body = {loop};
    Usage usage(*function, &summaries_);
    Cloner cloner(program_);
    for (Variable*& parameter : function->parameters) parameter = cloner.redeclare(parameter);
    Block body = {returnIf(program_.binary(Operator::NotEqual, due(function->parameters.back()),
                                           number(kernel_.loops.size() + 1)))};
    append(body, cloner.clone(prologue_));
    for (const auto& [variable, slot] : lasting_) {
      const Usage::Facts& facts = usage.of(variable);
      if (facts.uses == 0) continue;
      Variable* local = cloner.redeclare(variable);
      local->isIncidental = local->inLoopHeader = false;
      Expr* place = placeOf(function->parameters.back(), variable);
      const Type* type = variable->type;
      if (!type->isReference() && (facts.isModified || facts.escapes || !isSimple(type) ||
                                   type->is(TypeKind::Array) || layoutOf(type).size > kLargestCopy))
        local->type = program_.referenceTo(type);
      body.push_back(program_.declare(local, local->type->isReference() ? place : program_.load(place)));
    }
    append(body, cloner.clone(function->body));
    function->body = std::move(body);
    tidy(program_, summaries_, *function);
    return function;
  }

  /// Null if the declaration does nothing.
  Stmt* storeInFrame(const Stmt& declaration) {
    Expr* value = declaration.expr;
    if (value->is(ExprKind::Uninitialized)) return nullptr;
    Expr* slot = slotOf(frameParameter_, lasting_[declaration.variable].field);
    if (value->isPlace && !value->is(ExprKind::String))
      value = declaration.variable->type->isReference() ? program_.addressOf(value) : value->operand();
    if (declaration.variable->type->is(TypeKind::Array))
      value = program_.node(ExprKind::Aggregate, slot->type, {value});
    Stmt* store = program_.evaluate(isSimple(slot->type)
                                        ? program_.assign(slot, value)
                                        : program_.node(ExprKind::ConstructAt, program_.pointerTo(slot->type),
                                                        {program_.addressOf(slot), value}));
    store->location = declaration.location;
    return store;
  }

  void finishSerial(Block start) {
    const auto setDue = [&](std::size_t value) {
      return program_.evaluate(program_.assign(slotOf(frameParameter_, due_), number(value)));
    };
    append(start, serial_.body);
    forEachExpr(start, [&](Expr*& expr) {
      if (lasting_.contains(expr->variable)) expr = placeOf(frameParameter_, expr->variable);
    });
    forEachBlock(start, [&](Block& block) {
      for (Stmt* stmt : std::exchange(block, {})) {
        if (const auto label = std::ranges::find(resumptions_, stmt->label); label != resumptions_.end())
          append(block, {setDue(label - resumptions_.begin() + 1), program_.statement(StmtKind::Return)});
        if (lasting_.contains(stmt->variable)) stmt = storeInFrame(*stmt);
        if (stmt != nullptr) block.push_back(stmt);
      }
    });

    // The runtime may launch a loop and this kernel before it knows whether they are due.
    Variable* launched = serial_.parameters.emplace_back(program_.parameter("launched", program_.intType()));
    launched->inlineDepth = 1;
    const auto differsFrom = [&](Expr* value) {
      return program_.binary(Operator::NotEqual, program_.value(launched), value);
    };
    serial_.body = {
        returnIf(program_.binary(Operator::And, differsFrom(number(0)), differsFrom(due(frameParameter_)))),
        setDue(0)};
    if (CallGraph(kernel_.loops).canFail()) {
      serial_.body.push_back(
          returnIf(program_.builtinConstant("INLAY_FAILED", program_.boolType(), Effect::Unknown)));
    }
    Block jumps;
    for (std::size_t i = 0; i < resumptions_.size(); ++i)
      append(jumps, {program_.statement(StmtKind::Case, number(i + 1)),
                     program_.labelled(StmtKind::Goto, resumptions_[i])});
    append(serial_.body, prologue_);
    serial_.body.push_back(program_.statement(StmtKind::Switch, program_.value(launched), std::move(jumps)));
    append(serial_.body, start);
    // The frame's members are not const, which may matter to a call.
    Usage usage(serial_, &summaries_);
    forEachRoot(serial_.body, [&](Expr*& root) { simplify(program_, usage, root); });
    for (Stmt* declaration : prologue_ | std::views::reverse) {
      if (!mentions(serial_.body, declaration->variable)) std::erase(serial_.body, declaration);
    }
  }

  Program& program_;
  Kernel& kernel_;
  Function& serial_;
  Diagnostics& diagnostics_;
  Summaries summaries_;
  Record& frame_;
  Field* due_;
  Variable* frameParameter_ = nullptr;
  llvm::MapVector<Variable*, Slot> lasting_;
  Block prologue_;
  Block loops_;
  std::vector<Label*> resumptions_;
};

}  // namespace

void splitPhases(Program& program, Kernel& kernel, Diagnostics& diagnostics) {
  if (!kernel.hasPhases()) return;
  const CallGraph graph({kernel.function});
  const std::set<const Function*> parallel = graph.reaching(hasParallelLoop);
  forEachExpr(*kernel.function, [&](const Expr* call) {
    if (!parallel.contains(call->function)) return;
    diagnostics.error(graph.explain(
        {call->location,
         "this entry point has several phases, so each call on the way to a parallel_for must be inlined, "
         "and this one cannot be",
         {{{}, "it passes, returns or builds an object with a copy constructor or destructor"}}},
        kernel.function));
  });
  if (const std::vector<Int>& bounds = kernel.function->launchBounds; !bounds.empty() && bounds[0] < 32)
    diagnostics.error(
        kernel.entry->location,
        "an entry point with several phases runs whole warps, so its launch bounds must be at least 32");
  if (hasParallelLoop(*kernel.function)) Splitter(program, kernel, diagnostics).run();
}

}  // namespace inlay
