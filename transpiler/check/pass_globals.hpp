#pragma once

#include "analysis/call_graph.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Replaces `variable` by a last parameter of this type in each function that needs it, and returns those.
std::set<const Function*> passAlong(Program& program, const CallGraph& graph, const Variable& variable,
                                    const Type* type);

/// A destructor can take no further parameter.
void refuseDestructors(const CallGraph& graph, const std::set<const Function*>& users,
                       const std::string& text, const Note& advice, Diagnostics& diagnostics);

/// Turns each global that lives on the host into a last argument of the kernels, and of the functions on the
/// way to its uses. Leaves no Host variable in any expression.
void passGlobals(Program& program, Kernels& kernels, Diagnostics& diagnostics);

}  // namespace inlay
