#pragma once

#include "analysis/call_graph.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Whether C++ makes or ends an object in this function in a way that splitting it would disturb.
bool hasImplicitLifetimes(Function& function);

/// Spells out what C++ does by itself in `functions`, as a compiler's calling convention does. Each object
/// with a copy constructor or destructor is built in raw storage and destroyed by a statement. One that is
/// passed is the caller's temporary, one that is returned is built where the caller says, and a constructor
/// is a plain function. The callers that must then say where are treated alike, and so is each function that
/// runs a recursive destructor.
void spellOutLifetimes(Program& program, const CallGraph& graph, std::set<const Function*> functions);

}  // namespace inlay
