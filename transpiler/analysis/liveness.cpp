#include "analysis/liveness.hpp"

#include <ranges>
#include <utility>

#include "ir/flow.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

std::optional<Part> partAt(const Expr* place) {
  if (place->is(ExprKind::Variable)) return Part{place->variable};
  if (!place->is(ExprKind::Member) || place->field->parent->is(RecordKind::Union) || place->field->bitWidth ||
      place->type->is(TypeKind::Array))
    return std::nullopt;
  std::optional<Part> whole = partAt(place->operand());
  if (!whole || whole->variable->type->isReference()) return std::nullopt;
  whole->members.push_back(place->field);
  return whole;
}

void kill(const Part& dead, Parts& parts) {
  auto next = parts.lower_bound(dead);
  while (next != parts.end() && dead.contains(*next)) next = parts.erase(next);
}

Live joined(Live one, const Live& other) {
  one.parts.insert(other.parts.begin(), other.parts.end());
  one.doesMore |= other.doesMore;
  return one;
}

Live evaluating(const Expr* expr, Live after) {
  if (expr == nullptr) return after;
  if (expr->is(ExprKind::Fail)) after.parts.clear();
  const bool sets = expr->is(ExprKind::Assign) && expr->op == Operator::None;
  if (const std::optional<Part> target = sets ? partAt(expr->operand()) : std::nullopt;
      target && !target->variable->type->isReference()) {
    kill(*target, after.parts);
    expr = expr->operand(1);
  }
  addParts(expr, after.parts);
  after.doesMore = true;
  return after;
}

/// Walks backwards, again and again until the targets of backward jumps have settled.
class Analysis {
 public:
  Analysis(const Block& body, const Block& wanted) {
    for (const Stmt* stmt : wanted) found[stmt];
    while (std::exchange(hasChanged_, false)) before(body, {}, {});
  }

  std::map<const Stmt*, Live> found;

 private:
  struct Targets {
    const Live* onBreak = nullptr;
    const Live* onContinue = nullptr;
    Live* cases = nullptr;
  };

  const Live& note(const void* target, const Live& live) {
    Live& known = atTarget_[target];
    Live grown = joined(known, live);
    hasChanged_ |= grown != known;
    return known = std::move(grown);
  }

  Live before(const Block& block, Live live, const Targets& targets) {
    for (const Stmt* stmt : block | std::views::reverse) live = before(*stmt, std::move(live), targets);
    return live;
  }

  Live beforeLoop(const Stmt& loop, const Live& after, Live* cases) {
    const Live test = evaluating(loop.expr, joined(after, atTarget_[&loop]));
    const Live next = evaluating(loop.step, test);
    return joined(test, note(&loop, before(loop.body, next, {&after, &next, cases})));
  }

  Live beforeSwitch(const Stmt& choice, const Live& after, const Live* onContinue) {
    Live cases = std::ranges::any_of(choice.body, isDefaultCase) ? Live() : after;
    before(choice.body, after, {&after, onContinue, &cases});
    return evaluating(choice.expr, std::move(cases));
  }

  Live before(const Stmt& stmt, Live after, const Targets& targets) {
    if (found.contains(&stmt)) found[&stmt] = stmt.is(StmtKind::Return) ? Live() : after;
    switch (stmt.kind) {
      case StmtKind::Declare: kill({stmt.variable}, after.parts); [[fallthrough]];
      case StmtKind::Expression: return evaluating(stmt.expr, std::move(after));
      case StmtKind::Return: return evaluating(stmt.expr, {});
      case StmtKind::Scope: return before(stmt.body, std::move(after), targets);
      case StmtKind::If:
        return evaluating(stmt.expr,
                          joined(before(stmt.body, after, targets), before(stmt.orElse, after, targets)));
      case StmtKind::Loop:
      case StmtKind::DoWhile:
      case StmtKind::ParallelFor: return beforeLoop(stmt, after, targets.cases);
      case StmtKind::Switch: return beforeSwitch(stmt, after, targets.onContinue);
      case StmtKind::Case: *targets.cases = joined(*targets.cases, after); break;
      case StmtKind::Label: note(stmt.label, after); break;
      case StmtKind::Goto: return atTarget_[stmt.label];
      case StmtKind::Break: return *targets.onBreak;
      case StmtKind::Continue: return *targets.onContinue;
      case StmtKind::Suspend:
      case StmtKind::Comment: break;
    }
    return after;
  }

  std::map<const void*, Live> atTarget_;  // a label, or the start of a loop's body
  bool hasChanged_ = true;
};

}  // namespace

bool Part::contains(const Part& other) const {
  return variable == other.variable && std::ranges::mismatch(members, other.members).in1 == members.end();
}

void addParts(const Expr* expr, Parts& parts) {
  const bool isLoad = expr->is(ExprKind::Load);
  std::optional<Part> part = partAt(isLoad ? expr->operand() : expr);
  if (!part) {
    for (const Expr* operand : expr->operands) addParts(operand, parts);
    return;
  }
  // Code steps from the address of one number to its neighbours.
  if (!isLoad && !part->members.empty() && part->type()->isScalar()) part->members.pop_back();
  parts.insert(std::move(*part));
}

std::vector<Part> partsOf(const Parts& parts, Variable* variable) {
  std::vector<Part> found;
  for (auto next = parts.lower_bound({variable}); next != parts.end() && next->variable == variable; ++next) {
    if (found.empty() || !found.back().contains(*next)) found.push_back(*next);
  }
  std::ranges::sort(found, [](const Part& one, const Part& other) {
    return std::ranges::lexicographical_compare(one.members, other.members, {}, &Field::name, &Field::name);
  });
  return found;
}

std::map<const Stmt*, Live> liveAfter(const Block& body, const Block& wanted) {
  return Analysis(body, wanted).found;
}

}  // namespace inlay
