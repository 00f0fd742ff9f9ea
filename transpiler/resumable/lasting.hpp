// The first step of the frame builder: what must last while a function is suspended.
#pragma once

#include <memory>

#include "analysis/addresses.hpp"
#include "analysis/effects.hpp"
#include "analysis/liveness.hpp"
#include "ir/program.hpp"

namespace inlay {

/// What holds for all the suspensions of one function.
struct Lasting {
  std::set<const Variable*> pinned;
  std::set<const Variable*> changing;  // may be written after their declaration
  std::set<const Variable*> dangling;  // may lead to a variable that is not pinned
};

/// A statement at which a function leaves, to be resumed after it: a call, or a parallel loop that runs
/// apart.
struct Suspension {
  Stmt* stmt;
  Function* function;
  std::shared_ptr<const Lasting> lasting;
  Block inScope;                       // the declarations, outermost first
  Live live;                           // after it, and for a loop within it
  bool lendsMemory = false;            // a pointer may lead into its frame
  std::vector<Variable*> pinned = {};  // stay in the frame from their declaration on, so that they never move

  // What `chooseSaved` decides.
  std::vector<Part> saved = {};
  std::set<const Variable*> recomputed = {};
};

/// The function in whose source the statement stands, before any inlining.
const Function& authorOf(const Suspension& suspension);

/// A parameter that would be pinned is first copied to a local, and counts as changing.
std::vector<Suspension> findSuspensions(Program& program, const Addresses& addresses, Summaries& summaries,
                                        Function& function, const Block& suspending);

/// Saves what is live and cannot be had again more cheaply. The parameters that are `kept` have their values
/// when the function resumes.
void chooseSaved(Suspension& suspension, const std::set<const Variable*>& kept, Summaries& summaries);

}  // namespace inlay
