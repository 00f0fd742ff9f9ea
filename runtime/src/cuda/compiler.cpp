#include "cuda/compiler.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "compile/cache.hpp"
#include "compile/precompiled.hpp"
#include "compile/warnings.hpp"
#include "cuda/nvrtc.hpp"
#include "inlay/error.hpp"
#include "system.hpp"

namespace inlay::runtime::cuda {
namespace {

// Like the .cu's own INLAY_FAIL, but it also sets a word of host memory, which the host reads for free.
constexpr const char* kPrelude = R"(__device__ int inlay_failure;
__device__ volatile int* inlay_alarm;
#define INLAY_BEFORE_EXIT
#pragma nv_diag_suppress implicit_return_from_non_void_function, used_before_set
#define INLAY_FAIL(site) [] { inlay_failure = site; *inlay_alarm = 1; INLAY_BEFORE_EXIT; \
  asm volatile("{ .reg .u32 n; .reg .pred p; mov.u32 n, %ntid.x; setp.ne.u32 p, n, 0; @p exit; }"); }()
#line 1
)";

// A cache entry, or a binary's code, is a line for each kernel's stack, a zero byte and the CUBIN. For a
// standalone kernel, the lines end with "=symbol name".
std::string pack(const glue::Module& module, const Nvrtc::Output& output) {
  std::string entry;
  for (const auto& [symbol, use] : measureStacks(output.log, output.ptx))
    entry += symbol + ' ' + std::to_string(use.once) + ' ' + std::to_string(use.perLevel) + '\n';
  if (module.standaloneKernel != nullptr)
    entry += '=' + output.standaloneSymbol + ' ' + module.standaloneKernel;
  return entry + '\0' + output.cubin;
}

Compiled unpack(const std::string& entry) {
  const std::size_t split = entry.find('\0');
  Compiled compiled{.cubin = entry.substr(split + 1), .stackUses = {}};
  const std::size_t endOfStacks = std::min(entry.find('='), split);
  if (endOfStacks != split) {
    const std::size_t space = entry.find(' ', endOfStacks);
    compiled.standalone = {.name = entry.substr(space + 1, split - space - 1),
                           .symbol = entry.substr(endOfStacks + 1, space - endOfStacks - 1)};
  }
  std::istringstream lines(entry.substr(0, endOfStacks));
  lines.imbue(std::locale::classic());
  StackUse use;
  for (std::string symbol; lines >> symbol >> use.once >> use.perLevel;) compiled.stackUses[symbol] = use;
  return compiled;
}

/// The log without the assembler's report, which has a line for each figure.
std::string warningsIn(const std::string& log) {
  std::string warnings;
  for (const std::string_view line : linesOf(log)) {
    const bool isFigure = line.starts_with("ptxas info") || line.starts_with("ptxas         .") ||
                          line.find("bytes stack frame") != std::string_view::npos;
    if (!line.empty() && !isFigure) warnings.append(line) += '\n';
  }
  return warnings;
}

/// What NVRTC is given for a module.
struct Job {
  Job(const glue::Module& original, int architecture)
      : text(kPrelude + std::string(original.text)),
        module(original),
        options(Nvrtc::optionsFor(architecture)) {
    module.text = text;
    options.emplace_back("--ptxas-options=-v");
    if (!original.mayOverlap && original.standaloneKernel == nullptr)
      options.emplace_back("-DINLAY_RESTRICT=__restrict__");
    // That a variable is unused only means that its kernel was trimmed away.
    if (original.text.size() < original.wholeText.size()) options.emplace_back("--diag-suppress=177");
    // Whoever asked for --line-directives wants a profiler to see them.
    if (original.mapsLines) options.emplace_back("-lineinfo");
  }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  std::string run(bool asPtx = false) const {
    Nvrtc::Output output = Nvrtc::get().compile(module, options);
    if (asPtx) output.cubin = output.ptx;
    return warningsIn(output.log) + '\0' + pack(module, output);
  }

  std::string text;
  glue::Module module;
  std::vector<std::string> options;
};

/// A GPU that NVRTC does not know gets the PTX of the last one before it, which the driver compiles.
std::string compileForGpu(const glue::Module& module, int architecture) {
  const std::vector<int> known = Nvrtc::get().architectures();
  const auto later = std::ranges::upper_bound(known, architecture);
  const int nearest = later != known.begin() ? later[-1] : architecture;
  return Job(module, nearest).run(nearest != architecture);
}

// A CUBIN also runs on later minor versions, but CUDA promises that neither for nor from a Tegra.
bool runsOn(const glue::Binary& binary, int architecture, bool isIntegrated) {
  constexpr std::array kTegras = {53, 62, 72, 87, 101, 110};
  if (isIntegrated || std::ranges::count(kTegras, binary.architecture) != 0)
    return binary.architecture == architecture;
  return binary.architecture / 10 == architecture / 10 && binary.architecture <= architecture;
}

}  // namespace

Compiled compile(const glue::Module& original, int architecture) {
  const Job job(original, architecture);
  std::vector<std::string> toolchain = job.options;
  toolchain.push_back(Nvrtc::identity());
  const auto make = [&] { return compileForGpu(original, architecture); };
  return unpack(afterWarnings(original, compileCached(job.module, toolchain, make)));
}

std::string compileAfresh(const glue::Module& original, int architecture) {
  return afterWarnings(original, Job(original, architecture).run());
}

Compiled findOrCompile(const glue::Module& module, int architecture, bool isIntegrated) {
  std::vector<glue::Binary> binaries = binariesOf(module);
  if (binaries.empty()) return compile(module, architecture);
  std::ranges::sort(binaries, std::greater(), &glue::Binary::architecture);
  for (const glue::Binary& binary : binaries) {
    if (runsOn(binary, architecture, isIntegrated)) return unpack(std::string(binary.code));
  }
  try {
    return compile(module, architecture);
  } catch (const Error& error) {
    const std::string number = std::to_string(architecture);
    throw Error(std::string(module.name) + " was not precompiled for this GPU, which is sm_" + number +
                "; add " + number + " to PRECOMPILE. It cannot be compiled here either: " + error.what());
  }
}

}  // namespace inlay::runtime::cuda
