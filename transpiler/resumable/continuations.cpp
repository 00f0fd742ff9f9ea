#include "resumable/continuations.hpp"

#include <ranges>
#include <unordered_map>

#include "ir/clone.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "resumable/homes.hpp"

namespace inlay {
namespace {

// In nodes: all copies together may be this large, and as large as the bodies twice over.
constexpr std::size_t kFreeNodes = 1500;
constexpr std::size_t kLongestRepeatedEnding = 8;

/// Has a jump that a copy of the code after a statement might not hold the target of.
bool hasIrregularJumps(const Function& function) {
  const auto hasCases = [](const Block& block) {
    return std::ranges::count(block, StmtKind::Case, &Stmt::kind) != 0;
  };
  return hasBackwardLabel(function.body) || anyStmt(function.body, [&](const Stmt* stmt) {
           return !stmt->is(StmtKind::Switch) && (hasCases(stmt->body) || hasCases(stmt->orElse));
         });
}

/// Threads that wait for each other must do so at one place, not at copies of it.
bool synchronises(Function& function) {
  bool found = false;
  CallGraph({&function}).forEachExpr([&](const Expr* expr) {
    found |= threadUseOf(*expr) == ThreadUse::Synchronisation;
  });
  return found;
}

bool jumpsOut(const Block& code) {
  std::set<const Label*> open;
  forEachStmt(code, [&](const Stmt* stmt) {
    if (stmt->is(StmtKind::Goto)) open.insert(stmt->label);
    if (stmt->is(StmtKind::Label)) open.erase(stmt->label);
  });
  return !open.empty();
}

/// Drops what no longer runs, now that a suspension leaves. A loop that always suspends is an `if`.
void dropAfterSuspensions(Program& program, Block& code) {
  forEachBlock(code, [&](Block& block) {
    for (Stmt* stmt : block) {
      if (!stmt->isLoop() || fallsThrough(stmt->body) || isJumpTarget(stmt->body) ||
          !ownJumps(stmt->body, StmtKind::Break).empty() ||
          !ownJumps(stmt->body, StmtKind::Continue).empty() || !contains(stmt->body, StmtKind::Suspend))
        continue;
      *stmt = stmt->is(StmtKind::Loop) && stmt->expr != nullptr ? *program.branch(stmt->expr, stmt->body)
                                                                : *program.scope(stmt->body);
    }
    dropUnreachable(block);
    // A label that only dropped code jumped to.
    for (std::size_t i = block.size(); i-- > 0;) {
      const auto isToIt = [&](const Stmt* stmt) {
        return stmt->is(StmtKind::Goto) && stmt->label == block[i]->label;
      };
      if (block[i]->is(StmtKind::Label) && !block[i]->label->mayJumpBack && !anyStmt(block, isToIt))
        block.erase(block.begin() + static_cast<std::ptrdiff_t>(i));
    }
    dropUnreachable(block);
  });
}

/// A jump to a short ending, such as a lone `return`, reads better as that ending.
void repeatEndings(Program& program, const Block& code) {
  std::map<const Label*, Block> endings;
  for (auto label = code.begin(); label != code.end(); ++label) {
    if (!(*label)->is(StmtKind::Label)) continue;
    Block ending(label + 1, code.end());
    std::erase_if(ending, [](const Stmt* stmt) { return stmt->is(StmtKind::Label) || isComment(stmt); });
    const auto isPlain = [](const Stmt* stmt) {
      return stmt->is(StmtKind::Expression) || stmt->is(StmtKind::Return);
    };
    if (std::ranges::all_of(ending, isPlain) && !fallsThrough(ending) &&
        sizeOf(ending) <= kLongestRepeatedEnding)
      endings[(*label)->label] = ending;
  }
  forEachStmt(code, [&](Stmt* stmt) {
    if (stmt->is(StmtKind::Goto) && endings.contains(stmt->label))
      *stmt = *program.scope(Cloner(program).clone(endings[stmt->label]));
  });
}

class ContinuationCopier {
 public:
  ContinuationCopier(Program& program, const std::vector<Function*>& functions) : program_(program) {
    for (const Function* function : functions) notePositions(function->body, nullptr);
  }

  Block continuation(const Resumption& resumption) {
    Cloner cloner(program_);
    Block start = cloner.clone(resumption.arriving);
    Block code;
    for (const Stmt* inner = resumption.suspension->stmt; inner != nullptr;
         inner = positions_.at(inner).parent) {
      const auto [block, index, parent] = positions_.at(inner);
      if (std::ranges::any_of(code, [](const Stmt* stmt) { return stmt->is(StmtKind::Declare); }))
        code = {program_.scope(code)};
      copyRest(cloner, std::span(*block).subspan(index + 1), code);
      if (parent != nullptr && parent->isLoop()) repeatLoop(cloner, *parent, code);
      if (parent != nullptr && parent->is(StmtKind::Switch))
        endWithLabel(ownJumps(code, StmtKind::Break), "switch_done", code);
    }
    repeatEndings(program_, code);
    append(start, code);
    dropAfterSuspensions(program_, start);
    return start;
  }

 private:
  struct Position {
    const Block* block;
    std::size_t index;
    Stmt* parent;
  };

  void notePositions(const Block& block, Stmt* parent) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      positions_[block[i]] = {&block, i, parent};
      notePositions(block[i]->body, block[i]);
      notePositions(block[i]->orElse, block[i]);
    }
  }

  /// Stops where nothing can get further, or each case of a large switch would copy all that follow it.
  static void copyRest(Cloner& cloner, std::span<Stmt* const> rest, Block& code) {
    bool isReached = fallsThrough(code);
    const bool startsWithComment = !rest.empty() && rest.front()->isTrailing;
    for (Stmt* stmt : rest.subspan(startsWithComment ? 1 : 0)) {
      if (!isReached && !jumpsOut(code)) return;
      if (stmt->is(StmtKind::Case)) continue;
      append(code, cloner.clone(Block{stmt}));
      if (isReached || stmt->is(StmtKind::Label)) isReached = fallsThrough(*stmt);
    }
  }

  void endWithLabel(const std::vector<Stmt*>& jumps, std::string name, Block& code) {
    if (jumps.empty()) return;
    Label* label = program_.add(Label{std::move(name)});
    for (Stmt* jump : jumps) *jump = *program_.labelled(StmtKind::Goto, label);
    code = {program_.scope(code)};
    replaceGotos(code, {.byFalling = label});
    if (anyStmt(code, [&](const Stmt* stmt) { return stmt->label == label; }))
      code.push_back(program_.labelled(StmtKind::Label, label));
  }

  /// `code` is the rest of one iteration.
  void repeatLoop(Cloner& cloner, Stmt& loop, Block& code) {
    const std::vector<Stmt*> breaks = ownJumps(code, StmtKind::Break);
    endWithLabel(ownJumps(code, StmtKind::Continue), "next", code);
    if (fallsThrough(code)) {
      if (loop.step != nullptr) code.push_back(program_.evaluate(cloner.clone(loop.step)));
      cloner.renewLabels(loop.body);
      append(code, cloner.clone(Block{&loop}));
      code.back()->kind = StmtKind::Loop;
    }
    endWithLabel(breaks, "loop_done", code);
  }

  Program& program_;
  std::unordered_map<const Stmt*, Position> positions_;
};

std::optional<Continuations> byCopying(Program& program, const std::vector<Function*>& functions,
                                       const std::vector<Resumption>& resumptions) {
  std::size_t room = kFreeNodes;
  for (Function* function : functions) {
    if (hasIrregularJumps(*function) || synchronises(*function)) return std::nullopt;
    room += 2 * sizeOf(*function);
  }
  ContinuationCopier copier(program, functions);
  Continuations made;
  for (const Resumption& resumption : resumptions) {
    const std::size_t size =
        sizeOf(made.resumed.emplace_back(resumption.isResumed ? copier.continuation(resumption) : Block()));
    if (size > room) return std::nullopt;
    room -= size;
  }
  return made;
}

Continuations byJumping(Program& program, const std::vector<Function*>& functions,
                        const std::vector<Resumption>& resumptions) {
  Continuations made{.resumed = {}, .declarations = {}, .jumpsIntoBodies = true};
  std::vector<Variable*> crossed;
  Block all;
  for (const Resumption& resumption : resumptions) {
    Block& code = made.resumed.emplace_back(resumption.arriving);
    Stmt& suspension = *resumption.suspension->stmt;
    for (const Stmt* declaration : resumption.suspension->inScope) crossed.push_back(declaration->variable);
    std::ranges::transform(code, std::back_inserter(crossed), &Stmt::variable);
    if (!resumption.isResumed) continue;
    Label* label = program.add(Label{"resume", true});
    suspension = *program.scope({program.add(suspension), program.labelled(StmtKind::Label, label)});
    code.push_back(program.labelled(StmtKind::Goto, label));
    append(all, code);
  }
  for (const Function* function : functions) append(all, function->body);
  std::erase(crossed, nullptr);
  made.declarations = hoist(program, all, crossed);
  return made;
}

}  // namespace

Continuations splitAtSuspensions(Program& program, const std::vector<Function*>& functions,
                                 const std::vector<Resumption>& resumptions) {
  for (Function* function : functions) {
    if (fallsThrough(function->body)) function->body.push_back(program.statement(StmtKind::Return));
  }
  for (const Resumption& resumption : resumptions)
    *resumption.suspension->stmt = *program.statement(StmtKind::Suspend, nullptr, resumption.leaving);
  std::optional<Continuations> made = byCopying(program, functions, resumptions);
  if (!made) made = byJumping(program, functions, resumptions);
  for (Function* function : functions) dropAfterSuspensions(program, function->body);
  return std::move(*made);
}

void lowerSuspensions(const Block& code, const std::function<Stmt*()>& jump) {
  forEachStmt(code, [&](Stmt* stmt) {
    if (!stmt->is(StmtKind::Suspend)) return;
    stmt->kind = StmtKind::Scope;
    stmt->body.push_back(jump());
  });
}

void replaceGotos(Block& block, Exits exits) {
  bool isLast = true;
  for (Stmt* stmt : block | std::views::reverse) {
    const Label* next = isLast ? exits.byFalling : nullptr;
    isLast &= isComment(stmt);
    if (stmt->is(StmtKind::Goto)) {
      const Label* target = stmt->label;
      stmt->kind = target == next               ? StmtKind::Scope
                   : target == exits.byBreak    ? StmtKind::Break
                   : target == exits.byContinue ? StmtKind::Continue
                                                : StmtKind::Goto;
      if (!stmt->is(StmtKind::Goto)) stmt->label = nullptr;
    } else if (stmt->isLoop() || stmt->is(StmtKind::Switch)) {
      replaceGotos(stmt->body, {.byBreak = next, .byContinue = stmt->isLoop() ? nullptr : exits.byContinue});
    } else {
      replaceGotos(stmt->body, {next, exits.byBreak, exits.byContinue});
      replaceGotos(stmt->orElse, {next, exits.byBreak, exits.byContinue});
    }
  }
}

}  // namespace inlay
