#include "marshal/selection.hpp"

#include "inlay/error.hpp"
#include "marshal/mismatches.hpp"

namespace inlay::runtime {

Snapshot selectKernel(const glue::EntryPoint& entry, std::span<const detail::HostArgument> arguments) {
  if (entry.kernels.empty()) throw Error("'" + std::string(entry.name) + "' has no kernel");
  for (const glue::Kernel& kernel : entry.kernels) {
    Snapshot snapshot = takeSnapshot(entry, kernel, arguments, Purpose::Launch);
    if (!snapshot.matches) continue;
    if (!snapshot.problem.empty()) throw Error(snapshot.problem);
    return snapshot;
  }
  throw Error(describeMismatches(entry, arguments));
}

}  // namespace inlay::runtime
