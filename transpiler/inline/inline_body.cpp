#include "inline/inline_body.hpp"

#include <span>

#include "inline/forward_variables.hpp"
#include "inline/tidy_expressions.hpp"
#include "ir/clone.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

constexpr std::size_t kLargestCollapsedCall = 400;
constexpr std::size_t kMostNestedReturns = 64;  // later ones jump

std::size_t lvaluesMissing(const Expr* root) {
  std::size_t count = 0;
  forEachExpr(root, [&](const Expr* expr) {
    for (std::size_t i = 0; i < expr->operands.size(); ++i) count += needsLvalue(*expr, i) ? 1 : 0;
  });
  return count;
}

struct Copy {
  std::vector<Variable*> parameters;
  Block body;
};

Copy copyOf(Program& program, const Expr& call) {
  Cloner cloner(program);
  Copy copy;
  for (const Variable* parameter : call.function->parameters) {
    Variable* local = copy.parameters.emplace_back(cloner.redeclare(parameter));
    local->storage = Storage::Local;
    local->isIncidental = true;
    ++local->inlineDepth;
    local->inlinedFrom = call.function;
    if (local->type->isReference()) local->type = program.referenceTo(local->type->element);
  }
  copy.body = cloner.clone(call.function->body);
  forEachStmt(copy.body, [&](const Stmt* stmt) {
    if (stmt->variable == nullptr) return;
    ++stmt->variable->inlineDepth;
    if (stmt->variable->inlinedFrom == nullptr) stmt->variable->inlinedFrom = call.function;
  });
  std::unordered_map<const Inlining*, const Inlining*> inlinings;
  forEachExpr(copy.body, [&](Expr* expr) {
    const Inlining*& inlining = inlinings[expr->inlining];
    if (inlining == nullptr)
      inlining = program.add(Inlining{call.inlining, call.location, call.function, expr->inlining});
    expr->inlining = inlining;
    // A check that fails inside a library, or a barrier there, is reported at the user's call.
    if (!expr->location.inUserCode() &&
        (expr->is(ExprKind::Fail) || threadUseOf(*expr) == ThreadUse::Synchronisation))
      expr->location = call.location;
  });
  return copy;
}

void addOrigin(Program& program, const Function& callee, Block& out) {
  const bool isLambda = callee.parent != nullptr && callee.parent->is(RecordKind::Closure);
  // What one expression of the library's does is plain to see.
  const bool isEvident = callee.isLibrary()
                             ? callee.body.size() <= 1 && !anyStmt(callee.body, std::mem_fn(&Stmt::isLoop))
                             : isGetter(callee) && !callee.isVirtual;
  if (callee.isNative || isLambda || isEvident) return;
  const std::string text =
      callee.isLibrary() ? callee.displayName : callee.displayName + " (" + callee.location.brief() + ")";
  if (std::ranges::find(out, text, &Stmt::text) == out.end()) out.push_back(program.comment(text));
}

/// A constructor's value is the object, and a getter's is the thing that it gets.
std::string resultName(const Function& callee) {
  if (callee.origin->kind == FunctionKind::Constructor) return "made";
  const bool isOperator =
      callee.origin->displayName.find("operator") != std::string::npos || callee.displayName == "lambda";
  return isOperator ? "result" : callee.name;
}

class ReturnRewriter {
 public:
  using Deliver = std::function<Stmt*(Expr*)>;
  ReturnRewriter(Program& program, Deliver deliver, Label* end)
      : program_(program), deliver_(std::move(deliver)), end_(end) {}

  /// `isTail`: falling off this block ends the body. `breakEnds`: so does a break.
  void rewrite(Block& block, bool isTail, bool breakEnds) {
    Block out;
    for (auto position = block.begin(); position != block.end(); ++position) {
      Stmt* stmt = *position;
      const bool isLast = isTail && std::all_of(position + 1, block.end(), isComment);
      if (stmt->is(StmtKind::Return)) {
        if (stmt->expr != nullptr) out.push_back(deliver_(stmt->expr));
        if (!isLast)
          out.push_back(breakEnds ? program_.statement(StmtKind::Break)
                                  : program_.labelled(StmtKind::Goto, end_));
        continue;
      }
      const bool takesBreaks = stmt->isLoop() || stmt->is(StmtKind::Switch);
      rewrite(stmt->body, isLast && !takesBreaks, takesBreaks ? isLast : breakEnds);
      rewrite(stmt->orElse, isLast, breakEnds);
      out.push_back(stmt);
    }
    block = std::move(out);
  }

 private:
  Program& program_;
  Deliver deliver_;
  Label* end_;
};

Expr* mergedReturn(Program& program, std::span<Stmt* const> block) {
  if (block.empty()) return nullptr;
  const Stmt& first = *block.front();
  if (first.is(StmtKind::Return)) return first.expr;
  // `++x; return x;` is `return ++x;`.
  if (first.is(StmtKind::Expression) && block.size() > 1 && block[1]->is(StmtKind::Return) &&
      block[1]->expr != nullptr) {
    const bool yieldsTarget =
        first.expr->isPlace && (first.expr->is(ExprKind::Assign) || first.expr->is(ExprKind::Increment));
    return yieldsTarget && block[1]->expr->variable != nullptr &&
                   first.expr->operand()->variable == block[1]->expr->variable
               ? first.expr
               : nullptr;
  }
  if (!first.is(StmtKind::If) || hasCleanup(first.expr)) return nullptr;
  Expr* ifTrue = mergedReturn(program, first.body);
  Expr* ifFalse = mergedReturn(program, first.orElse.empty() ? block.subspan(1) : std::span(first.orElse));
  const bool fit = ifTrue != nullptr && ifFalse != nullptr && !hasCleanup(ifTrue) && !hasCleanup(ifFalse);
  return fit ? program.conditional(first.expr, ifTrue, ifFalse) : nullptr;
}

}  // namespace

void nestAfterJumps(Program& program, Block& block, StmtKind jump, std::size_t depth) {
  if (depth == kMostNestedReturns) return;
  for (auto position = block.begin(); position != block.end(); ++position) {
    Stmt& stmt = **position;
    if (!stmt.is(StmtKind::If) || !contains(Block{&stmt}, jump) ||
        fallsThrough(stmt.body) == fallsThrough(stmt.orElse))
      continue;
    const auto next =
        std::find_if(position + 1, block.end(), [](const Stmt* later) { return !later->isTrailing; });
    const Block rest(next, block.end());
    if (std::ranges::all_of(rest, isComment) ||
        std::ranges::any_of(rest, [](const Stmt* later) { return isJumpTarget(*later); }))
      continue;
    Block& open = fallsThrough(stmt.body) ? stmt.body : stmt.orElse;
    if (!open.empty()) open = {program.scope(open)};
    append(open, rest);
    block.erase(next, block.end());
    break;
  }
  const auto last = std::ranges::find_if_not(block.rbegin(), block.rend(), isComment);
  if (last == block.rend() || (!(*last)->is(StmtKind::If) && !(*last)->is(StmtKind::Scope))) return;
  nestAfterJumps(program, (*last)->body, jump, depth + 1);
  nestAfterJumps(program, (*last)->orElse, jump, depth + 1);
}

bool isGetter(const Function& function) {
  const Stmt* only = function.body.size() == 1 ? function.body[0] : nullptr;
  if (function.kind != FunctionKind::Method || only == nullptr || !only->is(StmtKind::Return) ||
      only->expr == nullptr || function.parameters.empty() ||
      anyExpr(only->expr, [](const Expr* part) { return part->function != nullptr; }))
    return false;
  const Expr* root = only->expr;
  while (root->is(ExprKind::Load) || root->is(ExprKind::Member) || root->is(ExprKind::Index) ||
         root->is(ExprKind::Deref) || root->isCast(CastKind::ToBase))
    root = root->operand();
  return root != only->expr && root->variable == function.parameters[0];
}

void mergeReturns(Program& program, Function& function) {
  if (!isSimple(function.result)) return;
  if (Expr* value = mergedReturn(program, function.body))
    function.body = {program.statement(StmtKind::Return, value)};
}

Expr* inlineAsExpression(Program& program, Usage& usage, const Expr& call, bool isLoaded, Block& comments) {
  const Function& callee = *call.function;
  Block code = callee.body;
  std::erase_if(code, isComment);
  const bool isOneExpression =
      code.empty() ||
      (code.size() == 1 && (code[0]->is(StmtKind::Return) ||
                            (code[0]->is(StmtKind::Expression) && call.type->is(TypeKind::Void))));
  if (!isOneExpression || (code.empty() && !call.type->is(TypeKind::Void)) ||
      isLargerThan(&call, kLargestCollapsedCall))
    return nullptr;
  if (!code.empty() &&
      (hasCleanup(code[0]->expr) ||
       (code[0]->is(StmtKind::Expression) && !code[0]->expr->isPlace && !isSimple(code[0]->expr->type))))
    return nullptr;

  const Copy copy = copyOf(program, call);
  Block trial;
  for (std::size_t i = 0; i < call.operands.size(); ++i)
    trial.push_back(program.declare(copy.parameters[i], clone(program, call.operand(i))));
  if (call.runsRightToLeft && trial.size() > 1) std::swap(trial[0], trial[1]);
  const auto last = std::ranges::find_if_not(copy.body, isComment);
  Expr* value = last != copy.body.end() ? (*last)->expr : program.nothing();
  if (call.type->is(TypeKind::Void)) value = program.convert(value, call.type);
  // The callee's own are those of all its calls.
  if (call.isPlace && value->isPlace && call.regions != Regions()) value->regions = call.regions;
  Stmt* result =
      trial.emplace_back(program.statement(StmtKind::Return, isLoaded ? program.load(value) : value));
  simplify(program, usage, result->expr);
  usage.add(trial);
  forwardVariables(program, usage, trial, Forwarding::OneExpression);
  // An argument that is not used may still have to be evaluated.
  const auto isOnlyEffect = [](const Stmt* stmt) { return stmt->is(StmtKind::Expression); };
  if (!std::all_of(trial.begin(), trial.end() - 1, isOnlyEffect) ||
      isLargerThan(result->expr, kLargestCollapsedCall))
    return nullptr;
  for (auto effect = trial.rbegin() + 1; effect != trial.rend(); ++effect) {
    result->expr = program.comma(program.convert((*effect)->expr, program.voidType()), result->expr);
  }
  simplify(program, usage, result->expr);
  // A parameter that is written, or whose address is taken, reads better as a variable.
  if (lvaluesMissing(result->expr) > lvaluesMissing(&call)) return nullptr;
  if (result->expr->is(ExprKind::Uninitialized)) result->expr->kind = ExprKind::Zero;

  if (!callee.isLibrary() && callee.origin->kind != FunctionKind::Constructor)
    addOrigin(program, callee, comments);
  for (Stmt* stmt : copy.body) {
    if (isComment(stmt) && std::ranges::find(comments, stmt->text, &Stmt::text) == comments.end())
      comments.emplace_back(stmt)->isTrailing = false;
  }
  return result->expr;
}

Expr* inlineAsStatements(Program& program, const Expr& call, Destination destination, Block& out,
                         const std::function<void(Variable*, std::size_t)>& declareParameter) {
  const Function& callee = *call.function;
  auto [parameters, body] = copyOf(program, call);
  const auto start = static_cast<std::ptrdiff_t>(out.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const std::size_t position = call.runsRightToLeft && i < 2 ? 1 - i : i;
    declareParameter(parameters[position], position);
  }
  Block origin;
  addOrigin(program, callee, origin);
  // The parameters belong under the comment, unless their arguments hold inlined bodies of their own.
  out.insert(std::any_of(out.begin() + start, out.end(), isComment) ? out.end() : out.begin() + start,
             origin.begin(), origin.end());
  if (destination.isReturned) {
    out.push_back(program.scope(std::move(body)));
    return nullptr;
  }

  const bool isDiscarded = destination.isDiscarded || call.type->is(TypeKind::Void);
  const Type* type = callee.result->isReference() ? program.referenceTo(call.type) : call.type;
  Variable* result = destination.variable != nullptr
                         ? destination.variable
                         : program.incidental(resultName(callee), type, call.location);
  const auto finish = [&](Expr* place) {
    return destination.variable != nullptr ? nullptr : call.isPlace ? place : program.load(place);
  };

  // With one return at the very end and nothing to destroy, the body needs no braces.
  const auto last = std::ranges::find_if_not(body.rbegin(), body.rend(), isComment);
  const auto needsBraces = [](const Stmt* stmt) {
    return stmt->is(StmtKind::Declare) && needsDestruction(stmt->variable->type);
  };
  if (!isDiscarded && last != body.rend() && (*last)->is(StmtKind::Return) &&
      !contains(Block(body.begin(), last.base() - 1), StmtKind::Return) &&
      std::ranges::none_of(body, needsBraces)) {
    const Expr* value = (*last)->expr;
    Variable* returned = value->is(ExprKind::Load) ? value->operand()->variable : nullptr;
    const auto declaration = std::ranges::find(body, returned, &Stmt::variable);
    const bool isLocal = returned != nullptr && declaration != body.end() && destination.variable != nullptr;
    // As C++ may, build an object in the result's place.
    if (isLocal && returned->type->record != nullptr && !returned->type->isVolatile &&
        returned->alignment == 0 && !result->type->isVolatile) {
      if (!returned->type->isConst || !result->type->isConst)
        result->type = program.unqualified(result->type);
      if (result->isIncidental) result->name = returned->name;
      (*declaration)->variable = result;
      body.erase(std::next(last).base());
      forEachExpr(body, [&](Expr* expr) {
        if (expr->variable == returned) expr->variable = result;
      });
      append(out, body);
      return nullptr;
    }
    if (isLocal) returned->isIncidental = true;
    *last = program.declare(result, (*last)->expr);
    append(out, body);
    return finish(program.place(result, call.location));
  }

  if (!isDiscarded) {
    result->type = call.isPlace ? program.pointerTo(call.type) : program.unqualified(result->type);
    out.push_back(program.declare(result));
  }
  const auto deliver = [&](Expr* value) {
    return program.evaluate(
        isDiscarded ? value
                    : program.assign(program.place(result), call.isPlace ? program.addressOf(value) : value));
  };
  Label* end = program.add(Label{(resultName(callee) == "result" ? "call" : callee.name) + "_done"});
  nestAfterJumps(program, body, StmtKind::Return);
  ReturnRewriter(program, deliver, end).rewrite(body, true, false);
  append(out, {program.scope(std::move(body)), program.labelled(StmtKind::Label, end)});
  if (isDiscarded) return destination.isDiscarded ? nullptr : program.nothing();
  return finish(call.isPlace ? program.deref(program.value(result)) : program.place(result, call.location));
}

}  // namespace inlay
