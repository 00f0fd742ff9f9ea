#include "schedule/restrict_arrays.hpp"

#include <span>

#include "analysis/effects.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

/// Whether a store may come before a load in one iteration. Only then does the compiler have to assume the
/// worst.
bool readsAfterWriting(const Block& block, Usage& usage, bool& hasWritten) {
  return std::ranges::any_of(block, [&](const Stmt* stmt) {
    Stmt own = *stmt;
    if (!stmt->isLoop() || stmt->is(StmtKind::ParallelFor)) own.body = own.orElse = {};
    const Effects effects = usage.effects(own);
    const bool writes = !stmt->is(StmtKind::ParallelFor) && effects.written.meets({Region::Array});
    const bool isOneStore = stmt->is(StmtKind::Expression) && stmt->expr->is(ExprKind::Assign) &&
                            !usage.effects(stmt->expr->operand(1)).written.meets({Region::Array});
    if (effects.read.meets({Region::Array}) && (hasWritten || (writes && !isOneStore))) return true;
    hasWritten |= writes;
    return readsAfterWriting(stmt->body, usage, hasWritten) ||
           readsAfterWriting(stmt->orElse, usage, hasWritten);
  });
}

bool gains(Function& function, Usage& usage) {
  bool hasWritten = false;
  return anyStmt(function.body,
                 [&](const Stmt* loop) {
                   return loop->is(StmtKind::ParallelFor) && loop->packWidth == 0 &&
                          readsAfterWriting(loop->body, usage, hasWritten);
                 }) &&
         !anyStmt(function.body, [](const Stmt* stmt) { return stmt->packWidth != 0; });
}

/// Each array can be reached only from the pointers that the launch knows it by.
bool hasNoOtherWays(const Kernel& kernel) {
  return !kernel.threads.isPerThread && kernel.independence.grain == 0 && !kernel.independence.hasAtomics &&
         kernel.accesses.related.empty() && std::ranges::none_of(kernel.transfers, [&](const auto& transfer) {
           const HostAccess access = kernel.accesses.of(*transfer);
           return transfer->start != nullptr || access.isStored || access.isAssigned;
         });
}

/// An earlier kernel may have left an address in the frame, or queued one.
bool getsOtherPointers(const Kernel& kernel, const Function& function, std::size_t loop) {
  const auto holds = [](const Variable* parameter) { return holdsPointers(parameter->type); };
  const bool readsFrame = kernel.frame != nullptr && anyExpr(function.body, [&](const Expr* expr) {
                            return expr->field != nullptr && expr->field->parent == kernel.frame->record &&
                                   holdsPointers(expr->field->type);
                          });
  return readsFrame ||
         (!kernel.queued.empty() &&
          std::ranges::any_of(std::span(function.parameters).last(kernel.queued[loop].size()), holds));
}

/// Another kernel of the entry point may be the one that writes the array.
bool onlyLoadsElements(Function& function, const Variable& array) {
  int otherUses = 0;
  forEachExpr(function, [&](const Expr* expr) {
    otherUses += static_cast<int>(expr->variable == &array);
    if (!expr->is(ExprKind::Load)) return;
    const Expr* place = expr->operand();
    const bool isElement = place->is(ExprKind::Index) && place->operand()->is(ExprKind::Load);
    if (isElement) place = place->operand()->operand();
    const bool isSize = !isElement && place->is(ExprKind::Member) && place->type->isIntegral();
    if (place->is(ExprKind::Member)) place = place->operand();
    otherUses -= static_cast<int>((isElement || isSize) && place->variable == &array);
  });
  return otherUses == 0;
}

/// A view gets a local for its elements, since compilers ignore the word on a member.
bool restrictView(Program& program, Function& function, Variable& view) {
  Field* data = view.type->record->fields[0];
  const auto readsMember = [&](const Expr* expr) {
    return expr->is(ExprKind::Load) && expr->operand()->is(ExprKind::Member) &&
           expr->operand()->operand()->variable == &view;
  };
  int otherUses = 0;
  forEachExpr(function, [&](const Expr* expr) {
    otherUses += static_cast<int>(expr->variable == &view) - static_cast<int>(readsMember(expr));
  });
  if (otherUses != 0) return false;
  Variable* elements =
      program.incidental(view.name + (view.name.ends_with('_') ? "data" : "_data"), data->type);
  elements->isRestricted = true;
  forEachExpr(function, [&](Expr* expr) {
    if (readsMember(expr) && expr->operand()->field == data) expr->operands[0] = program.place(elements);
  });
  function.body.insert(function.body.begin(),
                       program.declare(elements, program.load(program.member(program.place(&view), data))));
  return true;
}

void restrictIn(Program& program, Kernel& kernel, Function& function, Summaries& summaries) {
  Usage usage(function, &summaries);
  if (!gains(function, usage)) return;
  auto parameter = function.parameters.begin();
  for (const Argument& argument : kernel.arguments) {
    if (argument.parameter == nullptr || argument.uploaded != nullptr) continue;
    Variable& own = **parameter++;
    const Transfer* transfer = argument.transfer;
    if (argument.byAddress || transfer == nullptr || transfer->element == nullptr ||
        transfer->element->form != Transfer::Form::Bytes || !kernel.accesses.of(*transfer).isWritten ||
        onlyLoadsElements(function, own))
      continue;
    // The word is part of the type, so nothing may refer to the pointer itself.
    if (transfer->form == Transfer::Form::Pointer && own.type->is(TypeKind::Pointer) &&
        isOnlyRead(function.body, &own))
      kernel.restricts = own.isRestricted = true;
    if (transfer->form == Transfer::Form::Sequence &&
        transfer->host.storage == HostType::Storage::Contiguous && own.type->record != nullptr &&
        own.type->record->isView())
      kernel.restricts |= restrictView(program, function, own);
  }
}

}  // namespace

void restrictArrays(Program& program, Kernels& kernels) {
  Summaries summaries;
  for (Kernel& kernel : kernels) {
    if (!hasNoOtherWays(kernel)) continue;
    if (kernel.parallelism == Parallelism::OneLoop) restrictIn(program, kernel, *kernel.function, summaries);
    for (std::size_t i = 0; i < kernel.loops.size(); ++i) {
      if (!getsOtherPointers(kernel, *kernel.loops[i], i))
        restrictIn(program, kernel, *kernel.loops[i], summaries);
    }
  }
}

}  // namespace inlay
