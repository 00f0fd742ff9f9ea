#include "check/heaps.hpp"

#include <utility>

#include "check/helper_calls.hpp"
#include "check/pass_globals.hpp"
#include "ir/flow.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

constexpr std::size_t kHeaderBytes = 16;  // as inlay_piece has

/// Makes `block` use a heap of its own in the place of `outer`.
void giveHeap(Program& program, Block& block, const Variable* outer, const char* clearer) {
  if (!mentions(block, outer)) return;
  Variable* heap = program.add(Variable{.name = outer->name,
                                        .type = outer->type->element,
                                        .alignment = kHeaderBytes,
                                        .inlineDepth = 1,
                                        .isHeap = true});
  forEachExpr(block, [&](Expr* expr) {
    if (expr->variable == outer) expr->variable = heap;
  });
  Expr* clear = callHelper(program, clearer, Effect::Outputs, program.voidType(), {program.place(heap)});
  block.insert(block.begin(), {program.declare(heap), program.evaluate(clear)});
}

}  // namespace

Variable* newHeap(Program& program, const char* name, unsigned bytes) {
  // With room for the heap's own header, and for that of one allocation which takes all.
  const Type* type =
      program.arrayOf(program.integerType(8, false),
                      (bytes + kHeaderBytes - 1) / kHeaderBytes * kHeaderBytes + 2 * kHeaderBytes);
  return program.add(Variable{.name = name, .type = type, .inlineDepth = 1});
}

void declareHeaps(Program& program, const Kernels& kernels, const std::set<const Function*>& users,
                  const char* clearer) {
  const CallGraph graph(kernels);
  for (const Function* function : graph.functions()) {
    forEachStmt(function->body, [&](Stmt* loop) {
      if (users.contains(function) && loop->is(StmtKind::ParallelFor) && columnsOf(*loop) == nullptr)
        giveHeap(program, loop->body, function->parameters.back(), clearer);
    });
  }
  for (const Kernel& kernel : kernels) {
    if (!users.contains(kernel.function)) continue;
    giveHeap(program, kernel.function->body, kernel.function->parameters.back(), clearer);
    kernel.function->parameters.pop_back();
  }
}

void passHeaps(Program& program, const Kernels& kernels, unsigned bytes, Diagnostics& diagnostics) {
  const CallGraph graph(kernels);
  Variable* heap = newHeap(program, "heap", bytes);
  const Type* type = heap->type;
  const std::string complaint = "an allocation does not fit the thread's heap of " + std::to_string(bytes) +
                                " bytes; raise 'heap_per_thread' in the configuration";
  // The library's functions that allocate without going through one of the user's.
  std::set<const Function*> lacksLine;
  const auto isLibrarys = [&](const Expr* expr) {
    return !expr->location.inUserCode() && (allocates(expr) || lacksLine.contains(expr->function));
  };
  for (std::size_t known = SIZE_MAX; std::exchange(known, lacksLine.size()) != lacksLine.size();) {
    for (const Function* function : graph.functions()) {
      if (anyExpr(function->body, isLibrarys) || anyExpr(function->initializer, isLibrarys))
        lacksLine.insert(function);
    }
  }
  graph.forEachExpr([&](Expr* expr) {
    if (!allocates(expr)) return;
    expr->function = program.add(*expr->function);
    expr->function->parameters.insert(expr->function->parameters.begin(),
                                      program.parameter("heap", program.referenceTo(type)));
    expr->operands.insert(expr->operands.begin(), program.place(heap));
    std::string& helper = expr->function->intrinsic->text;
    if (expr->location.inUserCode()) {
      expr->text = complaint;
    } else {
      std::ranges::replace(helper, '@', '0');
    }
  });
  const std::set<const Function*> users = passAlong(program, graph, *heap, program.referenceTo(type));
  refuseDestructors(graph, users, "a destructor cannot allocate on the device",
                    {{}, "do that in a member function"}, diagnostics);
  for (Function* function : graph.functions()) {
    if (!users.contains(function)) continue;
    forEachExpr(*function, [&](Expr* call) {
      if (!lacksLine.contains(call->function) || !call->location.inUserCode()) return;
      Expr*& given = call->operands.back();
      given = callHelper(program, "inlay_site<@>", Effect::Marks, program.referenceTo(type), {given});
      given->location = call->location;
      given->text = complaint;
    });
  }
  declareHeaps(program, kernels, users, "inlay_clear");
}

void checkAllocations(const PointsTo& pointsTo, const std::set<const Field*>& perThread,
                      Diagnostics& diagnostics) {
  std::map<const Object*, const Object*> keepers;
  for (const Object& holder : pointsTo.objects) {
    for (const Object* target : holder.isInLoop || holder.isWithin(perThread) ? Refs() : holder.targets)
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
