#include "cpu/compiler.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <utility>
#include <vector>

#include "cache.hpp"
#include "inlay/error.hpp"
#include "source_tree.hpp"
#include "system.hpp"

namespace inlay::runtime::cpu {
namespace {

namespace fs = std::filesystem;

constexpr std::array kOptions = {
    "-std=c++17", "-O3", "-march=native", "-w", "-shared", "-fPIC", "-fvisibility=hidden",
    // The device has none of these, and loops vectorise without them. No value changes.
    "-fno-exceptions", "-fno-math-errno", "-fno-trapping-math",
    // A function that the .cu lacks must not be taken from the host program.
    "-Wl,-z,defs"};

fs::path findCompiler() {
  if (const std::string chosen = environment("INLAY_CXX"); !chosen.empty()) {
    fs::path path = findProgram(chosen);
    if (path.empty()) throw Error("INLAY_CXX is '" + chosen + "', which is not a program");
    return path;
  }
  for (const char* name : {INLAY_HOST_COMPILER, "c++"}) {
    if (fs::path path = findProgram(name); !path.empty()) return path;
  }
  throw Error("the CPU device needs a C++ compiler; install g++ or clang++, or name one in INLAY_CXX");
}

/// What -march=native means here: the lines that describe the first processor, on x86 or Arm.
std::string describeProcessor() {
  constexpr std::array kFields = {"vendor_id", "cpu family", "model", "flags", "Features", "CPU "};
  std::ifstream file("/proc/cpuinfo");
  if (!file) throw Error("the CPU device cannot read /proc/cpuinfo");
  std::string description;
  for (std::string line; std::getline(file, line) && !line.empty();) {
    if (std::ranges::any_of(kFields, [&](const char* field) { return line.starts_with(field); }))
      description += line;
  }
  return description;
}

std::string runnersFor(std::span<const glue::Kernel* const> kernels) {
  std::string text;
  for (const glue::Kernel* kernel : kernels) {
    text += "INLAY_RUNNER(" + runnerName(*kernel) + ", " + kernel->symbol + ", inlay_sizes<";
    const char* separator = "";
    const auto addSize = [&](std::size_t size) {
      text += std::exchange(separator, ", ") + std::to_string(size);
    };
    for (const glue::Argument& argument : kernel->arguments) {
      if (argument.layout != nullptr && argument.layout->deviceSize != 0)
        addSize(argument.layout->deviceSize);
    }
    if (kernel->resultSize != 0) addSize(sizeof(void*));
    text += ">)\n";
  }
  return text;
}

std::string runCompiler(const fs::path& compiler, const glue::Module& module, const std::string& runners) {
  const SourceTree sources(module);
  const TemporaryDirectory work;
  const fs::path preludeFile = work.path() / "inlay_prelude.h";
  const fs::path runnersFile = work.path() / "inlay_runners.cpp";
  const fs::path library = work.path() / "kernels.so";
  const fs::path log = work.path() / "log";
  writeFile(preludeFile, prelude());
  writeFile(runnersFile, runners);

  std::vector<std::string> command = {compiler,           "-include",  preludeFile, "-include",
                                      sources.mainFile(), runnersFile, "-o",        library};
  command.insert(command.end(), kOptions.begin(), kOptions.end());
  command.insert(command.end(), sources.includeOptions().begin(), sources.includeOptions().end());
  if (!runProgram(command, log)) {
    throw Error(compiler.string() + " cannot compile " + module.name + " for the CPU device:\n" +
                without(sources.tidy(readFile(log)), (work.path() / "").string()));
  }
  return readFile(library);
}

}  // namespace

std::string runnerName(const glue::Kernel& kernel) { return std::string("inlay_run_") + kernel.symbol; }

std::string compile(const glue::Module& module, std::span<const glue::Kernel* const> kernels) {
  const fs::path compiler = findCompiler();
  const std::string runners = runnersFor(kernels);
  std::vector<std::string> toolchain = {fileIdentity(compiler), describeProcessor(), std::string(prelude()),
                                        runners};
  toolchain.insert(toolchain.end(), kOptions.begin(), kOptions.end());
  return compileCached(module, toolchain, [&] { return runCompiler(compiler, module, runners); });
}

}  // namespace inlay::runtime::cpu
