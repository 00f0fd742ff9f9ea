#include "check/guard_accesses.hpp"

#include "check/helper_calls.hpp"
#include "ir/clone.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

// Of a block's 48 KiB. The check needs 8 more.
constexpr std::size_t kPrivateBytes = std::size_t{32} << 10;
constexpr std::size_t kMostPrivateCopies = 8;

/// A function as one context runs it, and which of its nodes stands for each of the original's.
struct Copy {
  Function* function = nullptr;
  std::map<const Expr*, Expr*> exprs;
  std::map<const Stmt*, Stmt*> stmts;
};

class Guardian {
 public:
  Guardian(Program& program, Kernel& kernel)
      : program_(program), kernel_(kernel), grain_(std::to_string(kernel.independence.grain)) {}

  void run(const std::vector<Guard>& guards) {
    copyFunctions(guards);
    addPrivateCopies(guards);
    // An update's operand may be checked too, so the statements come last.
    std::set<std::pair<const Context*, const Expr*>> done;
    for (const bool isUpdate : {false, true}) {
      for (const Guard& guard : guards) {
        const Access& access = guard.access;
        if (access.update.has_value() != isUpdate || !done.emplace(access.context, access.touch.place).second)
          continue;
        Copy& copy = copies_.at(access.context);
        isUpdate ? replaceUpdate(guard, copy) : stamp(access, copy);
      }
    }
    if (kernel_.independence.grain != 0) numberIterations();
  }

 private:
  void copyFunctions(const std::vector<Guard>& guards) {
    const Context* root = guards[0].access.context;
    while (root->caller != nullptr) root = root->caller;
    std::map<const Context*, std::vector<const Context*>> callers;
    for (std::vector<const Context*> pending = {root}; !pending.empty();) {
      const Context* context = pending.back();
      pending.pop_back();
      for (const auto& [call, callee] : context->callees) {
        if (!callers.contains(callee)) pending.push_back(callee);
        callers[callee].push_back(context);
      }
    }
    const std::function<void(const Context*)> copy = [&](const Context* context) {
      const auto [entry, isNew] = copies_.try_emplace(context);
      if (!isNew) return;
      entry->second = copyOf(*context->function, context == root);
      std::ranges::for_each(callers[context], copy);
    };
    for (const Guard& guard : guards) copy(guard.access.context);
    for (auto& [context, own] : copies_) {
      for (const auto& [call, callee] : context->callees) {
        const auto redirected = copies_.find(callee);
        if (redirected != copies_.end()) own.exprs.at(call.first)->function = redirected->second.function;
      }
    }
  }

  Copy copyOf(Function& original, bool isKernel) {
    Copy copy{isKernel ? &original : Cloner(program_).clone(original), {}, {}};
    copy.function->copiesObject = false;
    std::deque<Expr*> exprs;
    forEachExpr(*copy.function, [&](Expr* expr) { exprs.push_back(expr); });
    forEachExpr(original, [&](const Expr* expr) { copy.exprs.emplace(expr, exprs[copy.exprs.size()]); });
    Block stmts;
    forEachStmt(copy.function->body, [&](Stmt* stmt) { stmts.push_back(stmt); });
    forEachStmt(original.body, [&](const Stmt* stmt) { copy.stmts.emplace(stmt, stmts[copy.stmts.size()]); });
    return copy;
  }

  void addPrivateCopies(const std::vector<Guard>& guards) {
    std::map<std::size_t, const Update*> updates;
    for (const Guard& guard : guards) {
      if (guard.kind != Guard::Kind::Atomic) continue;
      kernel_.independence.hasAtomics = true;
      // Shared memory has no atomics for anything narrower.
      if (guard.part != 0 && guard.access.update->place->type->count >= 32 &&
          updates.size() < kMostPrivateCopies)
        updates.emplace(guard.part, &*guard.access.update);
    }
    for (const auto& [part, update] : updates) {
      const Type* type = update->place->type->unqualified;
      std::vector<PrivateCopy>& copies = kernel_.independence.privateCopies;
      const std::string name = "inlay_private<" + spell(update->combination) + ", " + type->name + ", " +
                               std::to_string(kPrivateBytes / updates.size() / (type->count / 8)) +
                               (copies.empty() ? "" : ", " + std::to_string(copies.size())) + ">::";
      const auto member = [&](const char* function, const std::vector<const Type*>& parameters) {
        return declareHelper(program_, name + function, Effect::Unknown, program_.voidType(), parameters);
      };
      copies.push_back(
          {member("clear", {}), member("update", {program_.referenceTo(type), type}), member("merge", {})});
      privateUpdates_[part] = copies.back().update;
    }
  }

  /// A call of a helper that fails with `why` at the access.
  Expr* failing(const std::string& name, const Type* result, std::vector<Expr*> arguments,
                const Access& access, const std::string& why) {
    Expr* call = callHelper(program_, name, Effect::Marks, result, std::move(arguments));
    call->location = usersLocation(access);
    call->text = why;
    return call;
  }

  Expr* stamping(const std::string& name, const Type* result, std::vector<Expr*> arguments,
                 const Access& access, const std::string& more = "") {
    kernel_.independence.isRepeatable &= name == "inlay_store";
    const Location loop = loopOf(access);
    const bool isElsewhere = loop.inUserCode() && loop.file->path != usersLocation(access).file->path;
    return failing(name + "<@, " + grain_ + more + ">", result, std::move(arguments), access,
                   "iterations of the parallel_for " + (isElsewhere ? "at " + loop.brief() + " " : "") +
                       "conflict" +
                       (access.object->argument == nullptr ? " over " + access.object->name() : ""));
  }

  void stamp(const Access& access, Copy& copy) {
    Expr& expr = *copy.exprs.at(access.touch.expr);
    Expr* place = copy.exprs.at(access.touch.place);
    if (expr.is(ExprKind::Intrinsic) && expr.function->intrinsic->effect == Effect::Marks) return;
    if (expr.is(ExprKind::Intrinsic) && expr.function->intrinsic->effect == Effect::Bytes) {
      expr = *stamping("inlay_" + expr.function->intrinsic->text, expr.type, expr.operands, access);
      return;
    }
    const bool isBitField = place->field != nullptr && place->field->bitWidth;
    // A derived class may have members in the padding.
    const Record* record = place->type->record;
    if (access.touch.kind == Touch::Kind::Store && !isBitField &&
        (record == nullptr || !record->lendsTailPadding)) {
      expr = *stamping("inlay_store", program_.referenceTo(place->type), expr.operands, access);
      expr.runsRightToLeft = true;
      return;
    }
    if (isBitField) place = place->operand();
    Expr* target = place->isPlace ? program_.add(*place) : program_.deref(program_.add(*place));
    const bool changes = access.touch.writes() && access.touch.kind != Touch::Kind::Atomic;
    Expr* stamped = stamping(changes ? "inlay_change" : "inlay_read", program_.referenceTo(target->type),
                             {target}, access);
    *place = *(place->isPlace ? stamped : program_.addressOf(stamped));
  }

  void replaceUpdate(const Guard& guard, Copy& copy) {
    const Access& access = guard.access;
    const Update& update = *access.update;
    // It already reads and writes its place in one node.
    if (guard.kind == Guard::Kind::Checked && access.touch.expr->op != Operator::None)
      return stamp(access, copy);
    Expr* place = copy.exprs.at(update.place);
    if (update.oldValue != nullptr)
      *copy.exprs.at(update.oldValue) = *program_.convert(program_.number(0), update.oldValue->type);
    Expr* value =
        operandOf(program_, update, update.operand != nullptr ? copy.exprs.at(update.operand) : nullptr);
    if (update.takesNan) {
      value = failing(
          "inlay_number<@>", value->type, {value}, access,
          "a NaN makes this minimum or maximum depend on the order of the iterations; use fmin or fmax");
    }
    Stmt* replacement = guard.kind == Guard::Kind::Checked ? checkedUpdate(access, place, value)
                        : update.tie == Tie::Harmless      ? atomicUpdate(guard, place, value)
                                                           : updateWithZerosInOrder(guard, place, value);
    Stmt& stmt = *copy.stmts.at(access.statement);
    const Location location = stmt.location;
    stmt = update.condition != nullptr ? *program_.branch(copy.exprs.at(update.condition), {replacement})
                                       : *replacement;
    stmt.location = location;
  }

  static std::string templateArguments(const Update& update) {
    return ", " + spell(update.combination) + (update.tie == Tie::TakesNew ? ", true" : "");
  }

  Stmt* checkedUpdate(const Access& access, Expr* place, Expr* value) {
    Expr* call = stamping("inlay_combine_at", program_.voidType(), {place, value}, access,
                          templateArguments(*access.update));
    call->runsRightToLeft = true;
    return program_.evaluate(call);
  }

  Stmt* atomicUpdate(const Guard& guard, Expr* place, Expr* value) {
    const auto own = privateUpdates_.find(guard.part);
    Expr* call = own != privateUpdates_.end()
                     ? program_.call(own->second, {place, value})
                     : callAtomic(program_, guard.access.update->combination, place, value);
    call->runsRightToLeft = true;
    return program_.evaluate(call);
  }

  Stmt* updateWithZerosInOrder(const Guard& guard, Expr* place, Expr* value) {
    Variable* candidate = program_.incidental("candidate", value->type);
    Variable* extreme = program_.incidental("extreme", program_.referenceTo(place->type));
    Expr* isZero = program_.binary(Operator::Equal, program_.value(candidate),
                                   program_.convert(program_.number(0), value->type));
    Expr* offer =
        callHelper(program_, "inlay_offer_zero<" + grain_ + templateArguments(*guard.access.update) + ">",
                   Effect::Marks, program_.voidType(), {program_.place(extreme), program_.value(candidate)});
    return program_.scope(
        {program_.declare(candidate, value), program_.declare(extreme, place),
         program_.branch(isZero, {program_.evaluate(offer)},
                         {atomicUpdate(guard, program_.place(extreme), program_.value(candidate))})});
  }

  /// Has each iteration of the loops that check say which it is.
  void numberIterations() {
    const CallGraph graph({kernel_.function});
    const auto stamps = [](const Expr* expr) {
      return expr->is(ExprKind::Intrinsic) && expr->function->intrinsic->effect == Effect::Marks;
    };
    const std::set<const Function*> checking = graph.reaching([&](const Function& function) {
      return anyExpr(function.body, stamps) || anyExpr(function.initializer, stamps);
    });
    const auto number = [&](Expr* value) { return program_.convert(value, program_.sizeType()); };
    const auto call = [&](const char* name, std::vector<Expr*> arguments) {
      return callHelper(program_, name, Effect::Unknown, program_.voidType(), std::move(arguments));
    };
    for (Function* function : graph.functions()) {
      if (!checking.contains(function)) continue;
      forEachExpr(*function, [&](Expr*& expr) {
        if (expr->function != nullptr && expr->function->role == Role::Iteration)
          expr = program_.comma(call("inlay_begin", {clone(program_, expr->operand())}), expr);
      });
      for (Stmt*& loop : function->body) {
        if (!loop->is(StmtKind::ParallelFor)) continue;
        Stmt* inner = columnsOf(*loop) != nullptr ? loop->body[0] : loop;
        std::vector<Expr*> indices = {number(program_.value(loop->variable))};
        if (inner != loop)
          indices.insert(indices.end(),
                         {number(program_.value(inner->variable)), number(clone(program_, inner->expr))});
        inner->body.insert(inner->body.begin(), program_.evaluate(call("inlay_begin", indices)));
        if (kernel_.hasPhases())
          loop = program_.scope({program_.evaluate(call("inlay_next_loop", {})), loop});
      }
    }
  }

  Program& program_;
  Kernel& kernel_;
  std::string grain_;
  std::map<const Context*, Copy> copies_;
  std::map<std::size_t, Function*> privateUpdates_;  // by part
};

}  // namespace

void guardAccesses(Program& program, Kernel& kernel, const std::vector<Guard>& guards) {
  if (!guards.empty()) Guardian(program, kernel).run(guards);
}

}  // namespace inlay
