// What all ways of splitting an entry point into phases share.
#pragma once

#include "ir/program.hpp"

namespace inlay {

/// The outermost parallel loops, in the order of the code.
Block parallelLoopsIn(const Block& block);

/// A copy of `serial` with a copy of another body, and with `more` as its last parameters.
Function* kernelOf(Program& program, const Function& serial, Block body,
                   const std::vector<Variable*>& more = {});

/// One of inlay's own, which makes way for the user's names.
Variable* addParameter(Program& program, Function& function, std::string name, const Type* type);

Stmt* returnIf(Program& program, Expr* condition);

/// Nothing unless one of the `earlier` kernels can fail.
Block returnIfFailed(Program& program, const std::vector<Function*>& earlier);

}  // namespace inlay
