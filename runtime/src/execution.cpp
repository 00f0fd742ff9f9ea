#include "execution.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "inlay/buffer.hpp"
#include "kernel_table.hpp"

namespace inlay::runtime {
namespace {

/// Returns the values that remain to be passed as parameters.
std::vector<void*> fillConstants(Session& session, const glue::Kernel& kernel, void* const* values) {
  std::vector<void*> parameters;
  for (const glue::Argument& argument : kernel.arguments) {
    if (isConstant(argument)) {
      session.setConstant(argument.symbol, *values++, argument.layout->deviceSize);
    } else if (reachesDevice(argument)) {
      parameters.push_back(*values++);
    }
  }
  if (kernel.resultSize != 0) parameters.push_back(*values);
  return parameters;
}

int runPhases(Session& session, const glue::Kernel& kernel, std::optional<Geometry> geometry,
              std::vector<void*> parameters) {
  const detail::DeviceMemory memory(std::max(kernel.frameSize, sizeof(int)), 1, Device::kAlignment);
  std::byte* frame = memory.address();
  int phase = 0;
  parameters.insert(parameters.end(), {static_cast<void*>(&frame), &phase});

  // A kernel that cannot fail is waited for only to learn the next phase.
  const auto run = [&](const char* symbol, std::optional<Geometry> size) {
    session.start(symbol, size, parameters.data());
    return kernel.canFail ? session.finish() : 0;
  };
  const Geometry serial{.sharedBytes = geometry ? geometry->sharedBytes : 0};
  for (;;) {
    if (const int site = run(kernel.symbol, serial)) return site;
    phase = session.read(frame);
    if (phase == 0) return 0;
    if (phase < 0 || std::cmp_greater(phase, kernel.loops.size()))
      throw Error("kernel '" + std::string(kernel.symbol) + "' chose the unknown phase " +
                  std::to_string(phase));
    if (const int site = run(kernel.loops[phase - 1], geometry)) return site;
  }
}

}  // namespace

int execute(Program& program, const glue::Kernel& kernel, std::optional<Geometry> geometry,
            void* const* values) {
  const std::unique_ptr<Session> session = program.begin(kernel);
  std::vector<void*> parameters = fillConstants(*session, kernel, values);
  if (!kernel.loops.empty()) return runPhases(*session, kernel, geometry, std::move(parameters));
  session->start(kernel.symbol, geometry, parameters.data());
  return session->finish();
}

}  // namespace inlay::runtime
