#include "play_on_cpu.hpp"

#include <algorithm>
#include <map>

#include "cuda/compiler.hpp"
#include "device.hpp"
#include "kernel_table.hpp"
#include "registry.hpp"

namespace inlay::test {
namespace {

struct Player {
  runtime::Source source;
  std::unique_ptr<runtime::Program> program;
};

const glue::Kernel* findKernel(const runtime::Source& source, const std::string& symbol) {
  for (const glue::Kernel* kernel : source.kernels) {
    if (std::ranges::count(runtime::symbolsOf(*kernel), symbol) != 0) return kernel;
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

}  // namespace

int playOnCpu(const DriverModule& module, const DriverLaunch& launch, void** parameters) {
  static const std::unique_ptr<runtime::Device> kCpu = runtime::openDevice("cpu");
  static std::map<const DriverModule*, Player> players;  // a module that is launched is never unloaded
  Player& player = players[&module];
  if (player.program == nullptr || findKernel(player.source, launch.symbol) == nullptr) {
    player.source = findSource(module, launch.symbol);
    player.program = kCpu->load(*player.source.module, player.source.kernels);
  }

  const glue::Kernel& kernel = *findKernel(player.source, launch.symbol);
  const std::unique_ptr<runtime::Session> session = player.program->begin(kernel);
  for (const glue::Argument& argument : kernel.arguments) {
    if (!runtime::isConstant(argument)) continue;
    session->setConstant(argument.symbol, module.variables.at(argument.symbol).data(),
                         argument.layout->deviceSize);
  }
  const auto extent = [](const std::array<unsigned, 3>& size) {
    return runtime::Extent{size[0], size[1], size[2]};
  };
  session->start(launch.symbol.c_str(), runtime::Geometry{extent(launch.blocks), extent(launch.threads)},
                 parameters);
  return session->finish();
}

}  // namespace inlay::test
