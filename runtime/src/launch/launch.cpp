#include "inlay/launch.hpp"

#include "fork.hpp"
#include "inlay/random.hpp"
#include "launch/invocation.hpp"
#include "launch/specialization.hpp"
#include "launch/stream_state.hpp"

namespace inlay::detail {
namespace {

/// Failed launches count too, so that a random stream does not depend on where one failed.
struct NextRandomStream {
  ~NextRandomStream() { advance_random_stream(); }
};

}  // namespace

void launch(const glue::EntryKey& key, const Grid* grid, std::span<const HostArgument> arguments,
            std::span<std::byte> result, std::span<const Body> bodies, const Specialization* specialized) {
  const runtime::DelayFork delay;
  const NextRandomStream atExit;
  runtime::Scratch<HostArgument> all;
  if (specialized != nullptr) arguments = all = specialized->withLeading(arguments);
  runtime::Invocation(key, grid, arguments, result.size(), bodies).run(nullptr, result);
}

std::shared_ptr<Outcome> launchOn(StreamState& stream, const glue::EntryKey& key, const Grid* grid,
                                  std::span<const HostArgument> arguments, std::size_t resultSize,
                                  std::span<const Body> bodies, const Specialization* specialized) {
  const runtime::DelayFork delay;
  const NextRandomStream atExit;
  runtime::Scratch<HostArgument> all;
  if (specialized != nullptr) arguments = all = specialized->withLeading(arguments);
  return stream.launch(key, grid, arguments, resultSize, bodies);
}

}  // namespace inlay::detail
