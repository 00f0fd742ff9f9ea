#include "resumable/stacks.hpp"

#include "analysis/call_graph.hpp"
#include "ir/layout.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

// For each thread. An H100 holds 270,000 threads, for which this comes to 17 of its 80 GiB.
constexpr std::size_t kGpuStackBytes = std::size_t{64} * 1024;

std::size_t bytesOf(const FrameStack* stack) { return layoutOf(stack->frames->type).size; }

void shorten(Program& program, const FrameStack& stack, std::size_t bytes) {
  Type type = *stack.frames->type;
  const std::size_t frameBytes = layoutOf(type.element).size;
  const std::size_t fitting = std::max<std::size_t>(bytes / frameBytes, 1);
  // With one more, the check never fails on the CPU.
  type.name = "INLAY_FRAMES(" + std::to_string(fitting) + ", " + std::to_string(type.count + 1) + ")";
  type.count = fitting;
  stack.frames->type = program.intern(type);
  const std::string why = quote(stack.function->displayName) +
                          " recurses too deeply for a GPU, whose stack holds " + std::to_string(fitting) +
                          " of its frames of " + std::to_string(frameBytes) + " bytes";
  Block pushes;
  forEachStmt(stack.function->body, [&](Stmt* stmt) {
    if (stmt->variable == stack.frames) stmt->expr->type = stack.frames->type;
    if (stmt->is(StmtKind::Expression) && stmt->expr->op == Operator::PreIncrement &&
        stmt->expr->operand()->variable == stack.height)
      pushes.push_back(stmt);
  });
  for (Stmt* push : pushes) {
    Expr* isFull = program.binary(Operator::Equal, program.load(push->expr),
                                  program.builtinConstant(type.name, program.intType(), Effect::None));
    *push = *program.branch(
        isFull,
        {program.evaluate(program.failure(
            why, stack.function->location.file != nullptr ? stack.function->location : push->location))});
  }
}

}  // namespace

void fitStacks(Program& program, const Kernels& kernels, const std::vector<FrameStack>& stacks) {
  std::map<const FrameStack*, std::size_t> shares;
  for (const Kernel& kernel : kernels) {
    const CallGraph graph({kernel.function});
    std::multimap<std::size_t, const FrameStack*> reached;
    for (const FrameStack& stack : stacks) {
      if (std::ranges::count(graph.functions(), stack.function) != 0)
        reached.emplace(bytesOf(&stack), &stack);
    }
    // The small ones get what they ask for, and the others share what is left.
    std::size_t left = kGpuStackBytes;
    std::size_t waiting = reached.size();
    for (const auto& [bytes, stack] : reached) {
      const std::size_t share = std::min(bytes, left / waiting--);
      left -= share;
      std::size_t& least = shares.try_emplace(stack, share).first->second;
      least = std::min(least, share);
    }
  }
  for (const auto& [stack, share] : shares) {
    if (share < bytesOf(stack)) shorten(program, *stack, share);
  }
}

}  // namespace inlay
