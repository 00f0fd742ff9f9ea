#include "resumable/loop_kernels.hpp"

#include "analysis/call_graph.hpp"
#include "check/helper_calls.hpp"
#include "ir/clone.hpp"
#include "ir/walk.hpp"

namespace inlay {

Block parallelLoopsIn(const Block& block) {
  Block loops;
  for (Stmt* stmt : block) {
    append(loops, stmt->is(StmtKind::ParallelFor) ? Block{stmt} : parallelLoopsIn(stmt->body));
    append(loops, parallelLoopsIn(stmt->orElse));
  }
  return loops;
}

Function* kernelOf(Program& program, const Function& serial, Block body, const std::vector<Variable*>& more) {
  Function part = serial;
  part.comment.clear();
  part.body = std::move(body);
  part.parameters.insert(part.parameters.end(), more.begin(), more.end());
  Function* kernel = Cloner(program).clone(part);
  for (Variable* parameter : kernel->parameters) {
    parameter->storage = Storage::Parameter;
    parameter->inLoopHeader = false;
  }
  return kernel;
}

Variable* addParameter(Program& program, Function& function, std::string name, const Type* type) {
  Variable* parameter = function.parameters.emplace_back(program.parameter(std::move(name), type));
  parameter->inlineDepth = 1;
  return parameter;
}

Stmt* returnIf(Program& program, Expr* condition) {
  return program.branch(condition, {program.statement(StmtKind::Return)});
}

Block returnIfFailed(Program& program, const std::vector<Function*>& earlier) {
  if (!CallGraph(earlier).canFail()) return {};
  return {
      returnIf(program, callHelper(program, "inlay_has_failed", Effect::Unknown, program.boolType(), {}))};
}

}  // namespace inlay
