#include "inlay/launch.hpp"

#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "device.hpp"
#include "execution.hpp"
#include "geometry.hpp"
#include "inlay/error.hpp"
#include "inlay/random.hpp"
#include "marshal/overlaps.hpp"
#include "marshal/placement.hpp"
#include "marshal/selection.hpp"
#include "marshal/transfer.hpp"
#include "registry.hpp"

namespace inlay::detail {
namespace {

std::string describeFailure(const glue::EntryPoint& entry, int site) {
  const auto& failures = entry.module->failures;
  if (site >= 1 && std::cmp_less_equal(site, failures.size())) return failures[site - 1];
  return "'" + std::string(entry.name) + "' failed at the unknown site " + std::to_string(site);
}

/// Failed launches count too, so that a stream does not depend on where one failed.
struct NextRandomStream {
  ~NextRandomStream() { advance_random_stream(); }
};

}  // namespace

void launch(const glue::EntryKey& key, const Grid* grid, std::span<const HostArgument> arguments,
            std::span<std::byte> result, std::span<const Body> bodies) {
  using namespace runtime;
  const NextRandomStream atExit;
  const glue::EntryPoint& entry = findEntryPoint(key);
  std::vector<HostArgument> values(arguments.begin(), arguments.end());
  for (const auto addressOfGlobal : entry.globals) values.push_back({addressOfGlobal()});

  Snapshot snapshot = selectKernel(entry, values);
  const glue::Kernel& kernel = *snapshot.kernel;
  if (kernel.resultSize != result.size()) {
    throw Error("the kernel of '" + std::string(entry.name) + "' was made for another return type");
  }
  const std::optional<Geometry> geometry = geometryFor(kernel, grid);
  const Placement placement = place(snapshot, device().sharesHostMemory());
  rejectOverlaps(snapshot, placement);

  Program& program = programOf(entry, kernel, bodies);
  Transfer transfer(snapshot, placement);
  const int site = execute(program, kernel, geometry, transfer.parameters());
  std::fflush(stdout);  // the kernel's printf
  if (site != 0) throw Error(describeFailure(entry, site));
  transfer.copyBack(result);
}

}  // namespace inlay::detail
