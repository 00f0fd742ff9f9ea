#include "check/random_stream.hpp"

#include "analysis/call_graph.hpp"
#include "ir/clone.hpp"
#include "ir/walk.hpp"

namespace inlay {
namespace {

bool callsHook(const Stmt* stmt) {
  return stmt->is(StmtKind::Expression) && stmt->expr->function != nullptr &&
         stmt->expr->function->role == Role::RandomHook;
}

Variable* streamDrawnBy(const Kernel& kernel) {
  Variable* stream = nullptr;
  const CallGraph graph({kernel.function});
  for (Function* function : graph.functions()) {
    if (function->role == Role::RandomHook) continue;
    forEachExpr(*function, [&](const Expr* expr) {
      if (expr->variable != nullptr && expr->variable->isRandomStream) stream = expr->variable;
    });
  }
  return stream;
}

void keyOnThread(Program& program, Function& kernel, Variable* stream) {
  const auto member = [&](Expr* object, std::string_view name) {
    return program.member(object, *std::ranges::find(object->type->record->fields, name, &Field::name));
  };
  Expr* sequence = member(member(program.place(stream), "random"), "sequence_");
  Expr* left = member(member(program.place(stream), "random"), "left_");
  Expr* thread = program.builtinConstant(
      "((size_t(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x) * "
      "(blockDim.x * blockDim.y * blockDim.z) + (threadIdx.z * blockDim.y + threadIdx.y) * "
      "blockDim.x + threadIdx.x",
      sequence->type, Effect::None);
  kernel.body.insert(kernel.body.begin(),
                     {program.evaluate(program.assign(sequence, thread)),
                      program.evaluate(program.assign(left, program.literal(left->type, 0)))});
}

}  // namespace

void dropRandomHooks(Function& function) {
  forEachBlock(function.body, [](Block& block) { std::erase_if(block, callsHook); });
}

void keyRandomStreams(Program& program, const Kernels& kernels) {
  const auto hasHook = [](const Function& function) { return anyStmt(function.body, callsHook); };
  Redirector toKeyed(program, CallGraph(kernels).reaching(hasHook), [](const Function&) {});
  std::vector<Function*> others;
  for (const Kernel& kernel : kernels) {
    Variable* stream = streamDrawnBy(kernel);
    if (stream == nullptr) {
      others.push_back(kernel.function);
      continue;
    }
    forEachExpr(*kernel.function, toKeyed);
    if (kernel.threads.isPerThread) keyOnThread(program, *kernel.function, stream);
  }
  const CallGraph graph(others);
  for (Function* function : graph.functions()) dropRandomHooks(*function);
}

}  // namespace inlay
