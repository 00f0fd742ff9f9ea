#include "play_on_cpu.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "cuda/compiler.hpp"
#include "device.hpp"
#include "kernel_table.hpp"
#include "launch/registry.hpp"

namespace inlay::test {
namespace {

struct Player {
  runtime::Source source;
  std::shared_ptr<runtime::Program> program;
};

/// What the source's tables call the driver's `symbol`.
std::string nameIn(const runtime::Source& source, const std::string& symbol) {
  const char* name = source.module->standaloneKernel;
  const bool isMangled = name != nullptr && symbol.starts_with("_Z");
  return isMangled && runtime::cuda::compile(*source.module, 90).standalone.symbol == symbol ? name : symbol;
}

const glue::Kernel* findKernel(const runtime::Source& source, const std::string& symbol) {
  const std::string name = nameIn(source, symbol);
  for (const glue::Kernel* kernel : source.kernels) {
    if (std::ranges::count(runtime::symbolsOf(*kernel), name) != 0) return kernel;
  }
  return nullptr;
}

/// Among several with a kernel of that name, it is the one that compiles to the module's code.
runtime::Source findSource(const DriverModule& module, const std::string& symbol) {
  std::vector<runtime::Source> sources = runtime::loadedSources();
  std::erase_if(sources,
                [&](const runtime::Source& source) { return findKernel(source, symbol) == nullptr; });
  if (sources.size() > 1) {
    std::erase_if(sources, [&](const runtime::Source& source) {
      return !runtime::cuda::compile(*source.module, 90).cubin.starts_with(module.cubin);
    });
  }
  return sources.at(0);
}

using Parameters = std::vector<std::string>;

Parameters copyParameters(const glue::Kernel& kernel, std::size_t loop, void** values) {
  Parameters copies;
  for (const std::size_t size : runtime::parameterSizes(kernel, loop))
    copies.emplace_back(static_cast<const char*>(*values++), size);
  return copies;
}

template <class T>
T valueAt(const void* bytes) {
  T value;
  std::memcpy(static_cast<void*>(&value), bytes, sizeof(T));  // NOLINT(bugprone-sizeof-expression)
  return value;
}

/// What a serial kernel does if INLAY_FAILED, which on the CPU device is never true.
void stopPhases(const Parameters& parameters) {
  const int launched = valueAt<int>(parameters.back().data());
  int& due = *valueAt<int*>(parameters[parameters.size() - 2].data());
  if (launched == 0 || launched == due) due = 0;
}

int play(runtime::Program& program, const glue::Kernel& kernel, std::size_t loop, const DriverModule& module,
         const DriverLaunch& launch, Parameters parameters) {
  if (kernel.canFail && !kernel.loops.empty() && (loop == 0 || !runtime::isStateMachine(kernel)) &&
      valueAt<int>(module.variables.at("inlay_failure").data()) != 0) {
    if (runtime::isStateMachine(kernel)) stopPhases(parameters);
    return 0;
  }
  const std::unique_ptr<runtime::Launchable> launchable = program.prepare(kernel);
  const std::unique_ptr<runtime::Session> session = launchable->begin(nullptr);
  const std::vector<runtime::Constant> constants = runtime::constantsOf(kernel);
  for (std::size_t i = 0; i < constants.size(); ++i)
    session->setConstant(i, module.variables.at(constants[i].symbol).data());
  std::vector<void*> addresses;
  for (std::string& parameter : parameters) addresses.push_back(parameter.data());
  const auto extent = [](const std::array<unsigned, 3>& size) {
    return runtime::Extent{size[0], size[1], size[2]};
  };
  runtime::Geometry geometry{extent(launch.blocks), extent(launch.threads)};
  // The CPU device's loops know only one dimension.
  if (!kernel.perThread)
    geometry = {{geometry.blocks.x * geometry.blocks.y}, {geometry.threads.x * geometry.threads.y}};
  session->start(loop, geometry, addresses.data());
  return session->finish();
}

}  // namespace

std::function<int()> playOnCpu(const DriverModule& module, const DriverLaunch& launch, void** parameters) {
  static const std::unique_ptr<runtime::Device> kCpu = runtime::openDevice("cpu");
  static std::map<std::size_t, Player> players;
  Player& player = players[module.number];
  if (player.program == nullptr || findKernel(player.source, launch.symbol) == nullptr) {
    player.source = findSource(module, launch.symbol);
    player.program = kCpu->load(*player.source.module, player.source.kernels);
  }

  const glue::Kernel& kernel = *findKernel(player.source, launch.symbol);
  const std::vector<const char*> symbols = runtime::symbolsOf(kernel);
  const std::size_t loop = std::ranges::find(symbols, nameIn(player.source, launch.symbol)) - symbols.begin();
  return [&module, &kernel, loop, launch, program = player.program,
          copies = copyParameters(kernel, loop, parameters)] {
    return play(*program, kernel, loop, module, launch, copies);
  };
}

}  // namespace inlay::test
