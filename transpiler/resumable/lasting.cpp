#include "resumable/lasting.hpp"

#include <ranges>

#include "ir/layout.hpp"
#include "ir/walk.hpp"
#include "resumable/homes.hpp"

namespace inlay {
namespace {

constexpr std::size_t kLargestSaved = 128;      // in bytes; a larger local is not worth copying
constexpr std::size_t kLargestRecomputed = 16;  // in nodes

std::size_t bytesOf(const std::vector<Part>& parts) {
  std::size_t bytes = 0;
  for (const Part& part : parts) bytes += layoutOf(part.type()).size;
  return bytes;
}

void findScopes(const Block& block, Block& inScope, std::map<const Stmt*, Block>& scopes) {
  const std::size_t outer = inScope.size();
  for (Stmt* stmt : block) {
    if (const auto found = scopes.find(stmt); found != scopes.end()) found->second = inScope;
    if (stmt->is(StmtKind::Declare)) inScope.push_back(stmt);
    findScopes(stmt->body, inScope, scopes);
    findScopes(stmt->orElse, inScope, scopes);
  }
  inScope.resize(outer);
}

std::vector<Variable*> variablesAt(const Suspension& suspension) {
  std::vector<Variable*> variables = suspension.function->parameters;
  for (const Stmt* declaration : suspension.inScope) variables.push_back(declaration->variable);
  return variables;
}

/// The variables that a pointer may lead to while the function is suspended, or afterwards.
Roots pointedTo(const Suspension& suspension, const AddressFlow& flow, Usage& usage) {
  Roots roots;
  const auto add = [&](const Roots& more) { roots.insert(more.begin(), more.end()); };
  for (const Part& part : suspension.live.parts) add(flow.targetsOf(part.variable));
  if (!suspension.stmt->is(StmtKind::ParallelFor)) {
    for (const Expr* argument : suspension.stmt->expr->operands) add(flow.arguments.at(argument));
    return roots;
  }
  // The threads of a loop share the locals that it writes.
  for (const Stmt* declaration : suspension.inScope) {
    const Usage::Facts& facts = usage.of(declaration->variable);
    if (facts.isModified || facts.escapes) roots.insert({declaration->variable});
  }
  return roots;
}

bool canBeSaved(const Variable& variable, const std::vector<Part>& parts) {
  const Type* type = variable.type;
  return parts.empty() || variable.storage == Storage::Parameter ||
         (isSimple(type) && !type->is(TypeKind::Array) && !type->isVolatile &&
          bytesOf(parts) <= kLargestSaved);
}

std::vector<Suspension> analyse(Program& program, const Addresses& addresses, Summaries& summaries,
                                Function& function, const Block& suspending,
                                const std::shared_ptr<Lasting>& shared) {
  std::map<const Stmt*, Block> scopes;
  for (const Stmt* stmt : suspending) scopes[stmt];
  Block inScope;
  findScopes(function.body, inScope, scopes);
  std::map<const Stmt*, Live> live = liveAfter(function.body, suspending);
  const AddressFlow flow = addresses.flowIn(function, suspending);

  Lasting& lasting = *shared;
  std::vector<Suspension> suspensions;
  for (const auto& [root, exposure] : flow.exposures) {
    if (!root.isTarget && exposure.mayChange()) lasting.changing.insert(root.variable);
  }
  for (Stmt* stmt : suspending) {
    Suspension& suspension =
        suspensions.emplace_back(Suspension{stmt, &function, shared, scopes[stmt], live[stmt]});
    Function& apart = *program.nativeFunction("loop", program.voidType());
    if (stmt->is(StmtKind::ParallelFor)) apart.body = {stmt};
    forEachRoot(apart.body, [&](const Expr* root) { addParts(root, suspension.live.parts); });
    Usage usage(apart, &summaries);
    const Roots roots = pointedTo(suspension, flow, usage);
    for (Variable* variable : variablesAt(suspension)) {
      if (variable->type->isReference()) continue;
      if (roots.contains({variable}) || flow.of({variable}).isStored ||
          !canBeSaved(*variable, partsOf(suspension.live.parts, variable))) {
        lasting.pinned.insert(variable);
        suspension.lendsMemory = true;
      }
    }
  }
  lasting.dangling.clear();
  const auto moves = [&](const Root& root) {
    return root.variable != nullptr && !root.isTarget && !lasting.pinned.contains(root.variable);
  };
  for (const auto& [pointer, targets] : flow.targets) {
    if (std::ranges::any_of(targets, moves)) lasting.dangling.insert(pointer);
  }
  // What is pinned at one suspension is in the frame at the others too.
  for (Suspension& suspension : suspensions) {
    std::ranges::copy_if(variablesAt(suspension), std::back_inserter(suspension.pinned),
                         [&](const Variable* variable) { return lasting.pinned.contains(variable); });
  }
  return suspensions;
}

class Chooser {
 public:
  Chooser(Suspension& suspension, const std::set<const Variable*>& kept, Summaries& summaries)
      : suspension_(suspension),
        lasting_(*suspension.lasting),
        kept_(kept),
        summaries_(summaries),
        needed_(suspension.live.parts) {
    for (const Stmt* declaration : suspension.inScope) {
      const Variable* variable = declaration->variable;
      if (!isFree(variable) && !lasting_.changing.contains(variable) &&
          !variable->type->is(TypeKind::Array) && !isLargerThan(declaration->expr, kLargestRecomputed) &&
          !mentions(declaration->expr, variable) && isRepeatable(*declaration->expr))
        addParts(declaration->expr, sources_[variable]);
    }
  }

  void run() {
    // From the innermost, so that the sources of what is recomputed have their turn later.
    for (const Stmt* declaration : suspension_.inScope | std::views::reverse) {
      Variable* variable = declaration->variable;
      const std::vector<Part> parts = partsOf(needed_, variable);
      if (parts.empty() || !sources_.contains(variable)) continue;
      // A pointer that went through memory has lost what the compiler knew of its target.
      if (costOf(sources_[variable]) >= bytesOf(parts) + (holdsPointers(variable->type) ? 1 : 0)) continue;
      suspension_.recomputed.insert(variable);
      needed_.insert(sources_[variable].begin(), sources_[variable].end());
    }
    for (Variable* variable : variablesAt(suspension_)) {
      if (isFree(variable) || suspension_.recomputed.contains(variable)) continue;
      std::vector<Part> parts = partsOf(needed_, variable);
      if (bytesOf(parts) + sizeof(int) > layoutOf(variable->type).size && !parts.empty())
        parts = {{variable}};
      suspension_.saved.insert(suspension_.saved.end(), parts.begin(), parts.end());
    }
  }

 private:
  [[nodiscard]] bool isFree(const Variable* variable) const {
    return variable->storage > Storage::Parameter || kept_.contains(variable) ||
           lasting_.pinned.contains(variable);
  }

  /// The further bytes that saving would take.
  std::size_t costOf(const Parts& parts, int depth = 0) {
    constexpr int kLongestChain = 4;
    std::size_t bytes = 0;
    for (const Part& part : parts) {
      const auto covers = [&](const Part& other) { return other.contains(part); };
      if (isFree(part.variable) || std::ranges::any_of(partsOf(needed_, part.variable), covers)) continue;
      const bool hasSources = depth < kLongestChain && sources_.contains(part.variable);
      bytes += std::min(bytesOf({part}), hasSources ? costOf(sources_[part.variable], depth + 1) : SIZE_MAX);
    }
    return bytes;
  }

  [[nodiscard]] bool keepsValue(const Expr& place) const {
    const Expr* whole = &place;
    while (whole->is(ExprKind::Member) || whole->isCast(CastKind::ToBase)) whole = whole->operand();
    const Variable* variable = whole->variable;
    if (variable == nullptr || variable->type->isReference() || variable->storage > Storage::Parameter)
      return place.regions.isReadOnly() && !place.type->isVolatile;
    return !lasting_.changing.contains(variable) && !lasting_.pinned.contains(variable) &&
           !place.type->isVolatile;
  }

  bool isGetter(const Expr& call) {
    const Summaries::Summary& summary = summaries_.of(*call.function);
    return summary.onlyBorrows && !summary.readsMemory && !summary.mayFail &&
           sizeOf(*call.function) <= kLargestRecomputed &&
           !anyExpr(call.function->body, std::mem_fn(&Expr::function)) &&
           std::ranges::all_of(
               call.operands, [&](const Expr* operand) { return !operand->isPlace || keepsValue(*operand); });
  }

  /// Cheap, and with the same result later.
  bool isRepeatable(const Expr& value) {
    return !anyExpr(&value, [&](const Expr* expr) {
      switch (expr->kind) {
        case ExprKind::Literal:
        case ExprKind::Zero:
        case ExprKind::Member:
        case ExprKind::Index:
        case ExprKind::Deref:
        case ExprKind::AddressOf:
        case ExprKind::Unary:
        case ExprKind::Aggregate:
        case ExprKind::Cast: return false;
        case ExprKind::Variable: return lasting_.dangling.contains(expr->variable);
        case ExprKind::Binary: return expr->op == Operator::Divide || expr->op == Operator::Remainder;
        case ExprKind::Load: return !keepsValue(*expr->operand());
        case ExprKind::Call: return !isGetter(*expr);
        default: return true;
      }
    });
  }

  Suspension& suspension_;
  const Lasting& lasting_;
  const std::set<const Variable*>& kept_;
  Summaries& summaries_;
  Parts needed_;
  std::map<const Variable*, Parts> sources_;  // of the variables that could be recomputed
};

}  // namespace

const Function& authorOf(const Suspension& suspension) {
  const Inlining* inlining = suspension.stmt->expr->inlining;
  while (inlining != nullptr && inlining->inner != nullptr) inlining = inlining->inner;
  return inlining != nullptr ? *inlining->callee : *suspension.function;
}

std::vector<Suspension> findSuspensions(Program& program, const Addresses& addresses, Summaries& summaries,
                                        Function& function, const Block& suspending) {
  spellOutScopes(program, function.body);
  const auto lasting = std::make_shared<Lasting>();
  std::vector<Suspension> suspensions = analyse(program, addresses, summaries, function, suspending, lasting);
  Block copies;
  for (Variable* parameter : function.parameters) {
    if (lasting->pinned.erase(parameter) == 0) continue;
    lasting->changing.insert(parameter);
    Variable* local = program.add(*parameter);
    local->storage = Storage::Local;
    ++local->inlineDepth;
    forEachExpr(function, [&](Expr* expr) {
      if (expr->variable == parameter) expr->variable = local;
    });
    copies.push_back(program.declare(local, program.value(parameter)));
  }
  if (copies.empty()) return suspensions;
  function.body.insert(function.body.begin(), copies.begin(), copies.end());
  return analyse(program, addresses, summaries, function, suspending, lasting);
}

void chooseSaved(Suspension& suspension, const std::set<const Variable*>& kept, Summaries& summaries) {
  Chooser(suspension, kept, summaries).run();
}

}  // namespace inlay
