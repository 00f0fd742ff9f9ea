// Builds small trees by hand, and shows them as the .cu would.
#pragma once

#include <gtest/gtest.h>

#include <sstream>

#include "analysis/call_graph.hpp"
#include "emit/cuda/assign_names.hpp"
#include "emit/cuda/cuda_file.hpp"
#include "emit/cuda/function_printer.hpp"
#include "ir/program.hpp"
#include "ir/verify.hpp"

namespace inlay {

class Trees : public testing::Test {
 protected:
  Trees() { kernel().entry = kernel().function = function("entry", program.voidType(), {out}); }

  Kernel& kernel() { return kernels.front(); }
  Function& entry() { return *kernel().function; }

  Function* function(const char* name, const Type* result, std::vector<Variable*> parameters) {
    Function* made = program.nativeFunction(name, result, place);
    made->isNative = false;
    made->parameters = std::move(parameters);
    return made;
  }

  Variable* local(const char* name, const Type* type = nullptr) {
    return program.add(Variable{.name = name, .type = type != nullptr ? type : integer, .location = place});
  }

  Expr* number(Int value) { return program.number(value); }
  Expr* at(Variable* variable) { return program.place(variable, place); }
  Expr* read(Variable* variable) { return program.load(at(variable)); }
  Expr* sum(Expr* left, Expr* right) { return program.binary(Operator::Add, left, right); }
  Expr* less(Expr* left, Expr* right) { return program.binary(Operator::Less, left, right); }
  Expr* minus(Variable* variable, Int amount) {
    return program.binary(Operator::Subtract, read(variable), number(amount));
  }
  Expr* call(Function* callee, std::vector<Expr*> arguments) {
    return program.call(callee, std::move(arguments), place);
  }
  Expr* element(Expr* index) { return program.index(read(out), index); }
  Stmt* returning(Expr* value) { return program.statement(StmtKind::Return, value); }

  Stmt* parallelFor(Variable* index, Expr* count, Block body) {
    Stmt* loop = program.statement(StmtKind::ParallelFor, count, std::move(body));
    loop->variable = index;
    return loop;
  }

  /// for (int counter = 0; counter < count; ++counter) body
  Block countingLoop(Variable* counter, Expr* count, Block body) {
    counter->inLoopHeader = true;
    Stmt* loop = program.statement(StmtKind::Loop, less(read(counter), count), std::move(body));
    loop->step = program.increment(at(counter));
    return {program.declare(counter, number(0)), loop};
  }

  /// The body, once all that the kernel reaches has passed the verifier.
  std::string printed(Function& shown) {
    const CallGraph graph(kernels);
    for (const Function* reached : graph.functions()) verify(*reached, Stage::Schedule);
    const Overloads overloads = assignNames(Reached(kernels), {});
    PreambleNeeds needs;
    return indentCode(printBody(shown, needs, overloads, "", false), true);
  }

  Program program;
  const Location place{program.add(SourceFile{"a.cpp", ""}), 1, 1};
  const Type* integer = program.intType();
  Variable* out = program.parameter("out", program.pointerTo(integer));
  Kernels kernels = Kernels(1);
  std::ostringstream messages;
  Diagnostics diagnostics{messages};
};

}  // namespace inlay
