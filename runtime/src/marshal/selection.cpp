#include "marshal/selection.hpp"

#include "inlay/error.hpp"
#include "marshal/mismatches.hpp"
#include "marshal/residents.hpp"

namespace inlay::runtime {

Snapshot selectKernel(const glue::EntryPoint& entry, std::span<const detail::HostArgument> arguments) {
  if (entry.kernels.empty()) throw Error("'" + std::string(entry.name) + "' has no kernel");
  for (const glue::Kernel& kernel : entry.kernels) {
    std::optional<ResidentUploads> residents = uploadResidents(entry, kernel, arguments);
    if (!residents) continue;
    Snapshot snapshot = takeSnapshot(entry, kernel, arguments, std::move(*residents));
    if (!snapshot.matches) continue;
    if (!snapshot.problem.empty()) throw Error(snapshot.problem);
    return snapshot;
  }
  throw Error(describeMismatches(entry, arguments));
}

}  // namespace inlay::runtime
