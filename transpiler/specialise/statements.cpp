// Follows control flow, and leaves out what cannot be reached.
#include "inline/inline_body.hpp"
#include "ir/clone.hpp"
#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "specialise/specialiser.hpp"

namespace inlay {
namespace {

using enum Known::Kind;

/// That of a function pointer is no constant to the other passes.
std::optional<Int> caseValue(const Expr& value) {
  return value.is(ExprKind::Literal) ? value.integer : constantValue(&value);
}

/// Puts the object's path before the comment that starts an inlined body, if there is one.
void addPath(Program& program, Block& block, const std::string& path) {
  Block* start = &block;
  while (!start->empty() && start->front()->is(StmtKind::Scope)) start = &start->front()->body;
  if (!start->empty() && isComment(start->front()) && !start->front()->isWritten) {
    start->front()->text.insert(0, path + ": ");
  } else {
    start->insert(start->begin(), program.comment(path));
  }
}

/// Drops the comment that names the interface before an inlined switch. It has no place, unlike a body's.
void dropHeading(Block& before) {
  const auto last = std::ranges::find_if_not(before.rbegin(), before.rend(), [](const Stmt* stmt) {
    return stmt->is(StmtKind::Declare) && stmt->variable->isIncidental;
  });
  if (last != before.rend() && isComment(*last) && !(*last)->isWritten && !(*last)->text.ends_with(')'))
    before.erase(std::next(last).base());
}

}  // namespace

void BodySpecialiser::declareParameters(Function& copy, const std::vector<Known>& key) {
  copy.parameters.clear();
  copy.body.clear();
  for (std::size_t i = 0; i < key.size(); ++i) {
    Variable* parameter = source_.parameters[i];
    if (key[i].isExact()) {
      Expr* place = program_.place(parameter);
      if (!parameter->type->isReference()) locals_[parameter] = {program_.add(*parameter), {}};
      bind(*parameter, {.known = key[i]}, parameter->type->isReference() ? *place : *program_.load(place),
           copy.body);
      continue;
    }
    locals_[parameter] = {copy.parameters.emplace_back(program_.add(*parameter)), key[i]};
    if (const auto slot = tracked_.find(parameter); slot != tracked_.end())
      state_.values[slot->second] = key[i];
  }
}

Known BodySpecialiser::writeBody(Function& copy) {
  append(copy.body, write(source_.body));
  return result_.value_or(Known());
}

void BodySpecialiser::bind(const Variable& source, Residual value, const Expr& initializer, Block& out) {
  if (source.type->isReference() && value.known.isExact()) {
    locals_[&source] = {nullptr, value.known};
    return writeEffects(value, out);
  }
  if (source.type->isReference()) value.known = forAlias(value.known, initializer);
  Variable* copy = locals_[&source].copy;
  copy->storage = Storage::Local;
  locals_[&source].target = value.known;
  if (const auto slot = tracked_.find(&source); slot != tracked_.end())
    state_.values[slot->second] = value.known;
  out.push_back(program_.declare(copy, codeOf(value, initializer)));
}

void BodySpecialiser::writeEffects(const Residual& residual, Block& out) {
  if (Expr* effects = effectsOf(residual)) out.push_back(program_.evaluate(effects));
}

Stmt* BodySpecialiser::shellOf(const Stmt& stmt) {
  Stmt* copy = program_.add(stmt);
  copy->expr = copy->step = nullptr;
  copy->body.clear();
  copy->orElse.clear();
  return copy;
}

void BodySpecialiser::merge(const State& other) {
  if (!other.isReached) return;
  if (!state_.isReached) return void(state_ = other);
  for (std::size_t i = 0; i < state_.values.size(); ++i)
    state_.values[i] = knowledge_.join(state_.values[i], other.values[i]);
}

void BodySpecialiser::rejoin(const State& other) {
  const bool areBothReached = state_.isReached && other.isReached;
  merge(other);
  if (areBothReached) --state_.tests;
}

void BodySpecialiser::jump(const Stmt& stmt, Landing& landing, Block& out) {
  Stmt* copy = out.emplace_back(shellOf(stmt));
  if (landing.label != nullptr) {
    copy->kind = StmtKind::Goto;
    copy->label = landing.label;
  }
  const State before = state_;
  if (landing.state) merge(*landing.state);
  landing.state = std::exchange(state_, before);
  state_.isReached = false;
}

void BodySpecialiser::land(const Landing& landing, Block& out) {
  if (!landing.state) return;
  merge(*landing.state);
  if (landing.label != nullptr) out.push_back(program_.labelled(StmtKind::Label, landing.label));
}

void BodySpecialiser::writeBranch(const Stmt& stmt, Block& out) {
  const Residual test = evaluate(*stmt.expr);
  if (test.known.is(Number) && !isJumpTarget(stmt)) {
    writeEffects(test, out);
    return out.push_back(program_.scope(write(test.known.isZero() ? stmt.orElse : stmt.body)));
  }
  Stmt* copy = out.emplace_back(shellOf(stmt));
  copy->expr = codeOf(test, *stmt.expr);
  ++state_.tests;
  State other = state_;
  copy->body = write(stmt.body);
  std::swap(state_, other);
  copy->orElse = write(stmt.orElse);
  rejoin(other);
}

void BodySpecialiser::writeSwitch(const Stmt& stmt, Block& out) {
  const Residual value = evaluate(*stmt.expr);
  const Known object = stmt.expr->isCast(CastKind::TagOf) ? lastTagged_ : Known();
  Selection selection{.entry = state_, .cases = {}, .isDissolved = false};
  const auto fallback = std::ranges::find_if(stmt.body, isDefaultCase);
  bool maySkip = fallback == stmt.body.end();
  std::optional<std::set<Int>> values = valuesOf(value.known);
  if (!values && stmt.expr->isCast(CastKind::TagOf)) {
    values = {0};
    for (const Record* known : stmt.expr->operand()->type->element->record->cases) {
      if (reader_.mayOccur(known->tag)) values->insert(known->tag);
    }
  }
  if (values && !isUnstructured({program_.add(stmt)})) {
    std::set<const Stmt*>& cases = selection.cases.emplace();
    for (const Int taken : *values) {
      auto match = std::ranges::find_if(stmt.body, [&](const Stmt* label) {
        return label->is(StmtKind::Case) && label->expr != nullptr && caseValue(*label->expr) == taken;
      });
      if (match == stmt.body.end()) match = fallback;
      cases.insert(match != stmt.body.end() ? *match : nullptr);
    }
    maySkip = cases.contains(nullptr);
    selection.isDissolved = cases.size() == 1;
  }

  Landing end{selection.isDissolved ? program_.add(Label{"switch_done"}) : nullptr};
  Landing* const outerBreaks = std::exchange(breaks_, &end);
  const Selection* const outerSelection = std::exchange(selection_, &selection);
  state_.isReached = false;
  Block body = write(stmt.body);
  breaks_ = outerBreaks;
  selection_ = outerSelection;
  if (maySkip) merge(selection.entry);

  if (selection.isDissolved) {
    writeEffects(value, out);
    if (object.is(At) && object != subject_) {
      dropHeading(out);
      if (anyExpr(body, std::identity())) addPath(program_, body, owner_.table.pathOf(object));
    }
    if (end.state) nestAfterJumps(program_, body, StmtKind::Goto);
    out.push_back(program_.scope(std::move(body)));
  } else {
    const auto last = std::ranges::find(body.rbegin(), body.rend(), StmtKind::Case, &Stmt::kind);
    // So that the compiler need not test for the last.
    if (selection.cases && !maySkip && std::ranges::none_of(body, isDefaultCase))
      body.insert(last.base(), program_.statement(StmtKind::Case));
    Stmt* copy = out.emplace_back(shellOf(stmt));
    copy->expr = codeOf(value, *stmt.expr);
    copy->body = std::move(body);
  }
  land(end, out);
}

void BodySpecialiser::writeCase(const Stmt& stmt, Block& out) {
  if (selection_->cases && !selection_->cases->contains(&stmt)) return;
  merge(selection_->entry);
  if (selection_->isDissolved) return;
  out.push_back(shellOf(stmt));
  out.back()->expr = clone(program_, stmt.expr);
}

void BodySpecialiser::write(const Stmt& stmt, Block& out) {
  switch (stmt.kind) {
    case StmtKind::Expression: {
      const Residual residual = evaluate(*stmt.expr);
      if (residual.known.isExact()) return writeEffects(residual, out);
      out.push_back(shellOf(stmt));
      out.back()->expr = codeOf(residual, *stmt.expr);
      if (residual.code->is(ExprKind::Fail)) state_.isReached = false;
      return;
    }
    case StmtKind::Declare: {
      locals_[stmt.variable] = {program_.add(*stmt.variable), {}};
      if (const auto slot = tracked_.find(stmt.variable); slot != tracked_.end())
        state_.values[slot->second] = {};
      const std::size_t size = out.size();
      bind(*stmt.variable, evaluate(*stmt.expr), *stmt.expr, out);
      if (out.size() > size) out.back()->location = stmt.location;
      return;
    }
    case StmtKind::Scope:
      out.push_back(shellOf(stmt));
      out.back()->body = write(stmt.body);
      return;
    case StmtKind::If: return writeBranch(stmt, out);
    case StmtKind::Loop:
    case StmtKind::DoWhile:
      if (unroll(stmt, out)) return;
      [[fallthrough]];
    case StmtKind::ParallelFor: return writeLoop(stmt, out);
    case StmtKind::Switch: return writeSwitch(stmt, out);
    case StmtKind::Case: return writeCase(stmt, out);
    case StmtKind::Label:
    case StmtKind::Goto: {
      Landing& landing = labels_[stmt.label];
      if (landing.label == nullptr) landing.label = program_.add(*stmt.label);
      if (stmt.is(StmtKind::Goto)) return jump(stmt, landing, out);
      // Only constants are tracked in such code, so what holds for a later jump holds already.
      if (stmt.label->mayJumpBack) landing.state = State{state_.values};
      land(landing, out);
      if (!stmt.label->mayJumpBack) labels_.erase(stmt.label);
      return;
    }
    case StmtKind::Break: return jump(stmt, *breaks_, out);
    case StmtKind::Continue: return jump(stmt, *continues_, out);
    case StmtKind::Return: {
      const Residual value = stmt.expr != nullptr ? evaluate(*stmt.expr) : Residual();
      result_ = result_ ? knowledge_.join(*result_, value.known) : value.known;
      out.push_back(shellOf(stmt));
      if (stmt.expr != nullptr) out.back()->expr = codeOf(value, *stmt.expr);
      state_.isReached = false;
      return;
    }
    case StmtKind::Suspend:
    case StmtKind::Comment: return out.push_back(shellOf(stmt));
  }
}

Block BodySpecialiser::write(const Block& block) {
  const auto isEntered = [](const Stmt* stmt) { return isJumpTarget(*stmt); };
  Block out;
  for (auto position = block.begin(); position != block.end(); ++position) {
    const Stmt& stmt = **position;
    const bool isLabel = stmt.is(StmtKind::Label) || stmt.is(StmtKind::Case);
    // A jump may pass a declaration.
    if (state_.isReached || isLabel ||
        (stmt.is(StmtKind::Declare) && stmt.expr->is(ExprKind::Uninitialized) &&
         std::any_of(position, block.end(), isEntered))) {
      write(stmt, out);
    } else if (isEntered(&stmt)) {
      state_.isReached = true;
      write(stmt, out);
    }
  }
  return out;
}

}  // namespace inlay
