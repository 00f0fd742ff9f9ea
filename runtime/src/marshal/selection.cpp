#include "marshal/selection.hpp"

#include "inlay/error.hpp"
#include "marshal/mismatches.hpp"
#include "marshal/residents.hpp"

namespace inlay::runtime {
namespace {

std::optional<Snapshot> snapshotIfMatching(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                                           std::span<const detail::HostArgument> arguments) {
  std::optional<ResidentParts> residents = uploadResidents(entry, kernel, arguments);
  if (!residents) return std::nullopt;
  Snapshot snapshot = takeSnapshot(entry, kernel, arguments, std::move(*residents));
  return snapshot.matches ? std::optional(std::move(snapshot)) : std::nullopt;
}

}  // namespace

Snapshot selectKernel(const glue::EntryPoint& entry, std::span<const detail::HostArgument> arguments) {
  if (entry.kernels.empty()) throw Error("'" + std::string(entry.name) + "' has no kernel");
  for (const glue::Kernel& kernel : entry.kernels) {
    std::optional<Snapshot> snapshot = snapshotIfMatching(entry, kernel, arguments);
    if (snapshot && findOutdatedResidents(*snapshot, arguments))
      snapshot = snapshotIfMatching(entry, kernel, arguments);
    if (!snapshot) continue;
    if (!snapshot->problem.empty()) throw Error(snapshot->problem);
    return *std::move(snapshot);
  }
  throw Error(describeMismatches(entry, arguments));
}

}  // namespace inlay::runtime
