#include "play_on_cpu.hpp"

#include <algorithm>
#include <map>

#include "device.hpp"
#include "registry.hpp"

namespace inlay::test {

int playOnCpu(const DriverLaunch& launch, void** parameters) {
  static const std::unique_ptr<runtime::Device> kCpu = runtime::openDevice("cpu");
  static std::map<std::string, std::pair<std::shared_ptr<runtime::Program>, const glue::Kernel*>> players;
  if (!players.contains(launch.symbol)) {
    std::map<const glue::Module*, std::map<std::string, const glue::Kernel*>> modules;
    for (const glue::EntryPoint* entry : runtime::registeredEntryPoints()) {
      for (const glue::Kernel& kernel : entry->kernels) modules[entry->module][kernel.symbol] = &kernel;
    }
    const auto& [module, named] =
        *std::ranges::find_if(modules, [&](const auto& one) { return one.second.contains(launch.symbol); });
    std::vector<const glue::Kernel*> kernels;
    for (const auto& [symbol, kernel] : named) kernels.push_back(kernel);
    const std::shared_ptr<runtime::Program> program = kCpu->load(*module, kernels);
    for (const auto& [symbol, kernel] : named) players[symbol] = {program, kernel};
  }
  const auto& [program, kernel] = players.at(launch.symbol);
  return program->run(*kernel, runtime::Geometry{launch.blocks, launch.threads}, parameters);
}

}  // namespace inlay::test
