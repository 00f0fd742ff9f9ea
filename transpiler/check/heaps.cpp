#include "check/heaps.hpp"

#include "check/helper_calls.hpp"
#include "check/pass_globals.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

constexpr std::size_t kBlockBytes = 16;  // as inlay_block has

/// Makes `block` use a heap of its own in the place of `outer`.
void giveHeap(Program& program, Block& block, const Variable* outer) {
  if (!mentions(block, outer)) return;
  Variable* heap = program.add(Variable{.name = "heap",
                                        .type = outer->type->element,
                                        .alignment = kBlockBytes,
                                        .inlineDepth = 1,
                                        .isHeap = true});
  forEachExpr(block, [&](Expr* expr) {
    if (expr->variable == outer) expr->variable = heap;
  });
  Expr* clear =
      callHelper(program, "inlay_clear", Effect::Outputs, program.voidType(), {program.place(heap)});
  block.insert(block.begin(), {program.declare(heap), program.evaluate(clear)});
}

}  // namespace

void passHeaps(Program& program, const Kernels& kernels, unsigned bytes, Diagnostics& diagnostics) {
  const CallGraph graph(kernels);
  // With room for the heap's own block, and for that of one allocation which takes all.
  const Type* type = program.arrayOf(program.integerType(8, false),
                                     (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes + 2 * kBlockBytes);
  Variable* heap = program.add(Variable{.name = "heap", .type = type, .inlineDepth = 1});
  graph.forEachExpr([&](Expr* expr) {
    if (!allocates(expr)) return;
    expr->function = program.add(*expr->function);
    expr->function->parameters.insert(expr->function->parameters.begin(),
                                      program.parameter("heap", program.referenceTo(type)));
    expr->operands.insert(expr->operands.begin(), program.place(heap));
    expr->text = "this allocation does not fit the thread's heap of " + std::to_string(bytes) +
                 " bytes; raise 'heap_per_thread' in the configuration";
  });
  const std::set<const Function*> users = passAlong(program, graph, *heap, program.referenceTo(type));
  for (Function* function : graph.functions()) {
    if (!users.contains(function)) continue;
    if (function->kind == FunctionKind::Destructor)
      diagnostics.error(graph.explain({function->location,
                                       "a destructor cannot allocate on the device",
                                       {{{}, "do that in a member function"}}},
                                      function));
    forEachStmt(function->body, [&](Stmt* loop) {
      if (loop->is(StmtKind::ParallelFor) && columnsOf(*loop) == nullptr)
        giveHeap(program, loop->body, function->parameters.back());
    });
  }
  for (const Kernel& kernel : kernels) {
    if (!users.contains(kernel.function)) continue;
    giveHeap(program, kernel.function->body, kernel.function->parameters.back());
    kernel.function->parameters.pop_back();
  }
}

void checkAllocations(const PointsTo& pointsTo, Diagnostics& diagnostics) {
  std::map<const Object*, const Object*> keepers;
  for (const Object& holder : pointsTo.objects) {
    for (const Object* target : holder.isInLoop ? Refs() : holder.targets)
      keepers.emplace(&target->root(), &holder);
  }
  for (const Context& context : pointsTo.contexts) {
    forEachExpr(*context.function, [&](const Expr* expr) {
      const auto memory =
          allocates(expr) && context.isInLoop ? context.objects.find(expr) : context.objects.end();
      if (memory == context.objects.end() || !keepers.contains(memory->second)) return;
      diagnostics.error(context.explain({expr->location,
                                         "what this allocates ends with its iteration, but " +
                                             keepers.at(memory->second)->name() + " may still point to it",
                                         {{{}, "allocate it before the loop, or copy its contents out"}}}));
    });
  }
}

}  // namespace inlay
