// A `per_thread` member that a thread cannot copy beforehand: one of an object in a set or a container, or a
// vector. Each iteration copies it when it first uses it, and finds the copy again by the original's address.
#pragma once

#include "check/accesses.hpp"
#include "ir/program.hpp"

namespace inlay {

/// For all kernels together, since they share functions.
class ScratchTables {
 public:
  explicit ScratchTables(const std::set<const Field*>& perThread) : perThread_(perThread) {}

  /// Imported members that are to be copied so.
  void add(std::set<const Field*> members) { members_.merge(members); }
  void noteUses(const Kernel& kernel, AccessFindings& found);
  /// Once all kernels are noted, and before any function is copied.
  void markUses(Program& program, Diagnostics& diagnostics);
  void finish(Program& program, const Kernels& kernels, unsigned bytes, Diagnostics& diagnostics);

 private:
  struct Use {
    bool isOfHost = false;
    bool isOfLocal = false;
  };

  const std::set<const Field*>& perThread_;
  std::set<const Field*> members_;
  std::map<const Expr*, Use> uses_;
  std::vector<std::pair<const Field*, Diagnostic>> objections_;
  std::set<Function*> marked_;  // the helper that each use calls
};

}  // namespace inlay
