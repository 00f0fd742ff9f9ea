#include "cuda/compiler.hpp"

#include <sstream>

#include "cache.hpp"
#include "cuda/nvrtc.hpp"

namespace inlay::runtime::cuda {
namespace {

// Like the .cu's own INLAY_FAIL, but it also sets a word of host memory, which the host reads for free.
constexpr const char* kPrelude = R"(__device__ int inlay_failure;
__device__ volatile int* inlay_alarm;
#define INLAY_FAIL(site) []() __attribute__((noreturn)) { \
  inlay_failure = site; *inlay_alarm = 1; asm volatile("exit;"); __builtin_unreachable(); }()
#line 1
)";

// A cache entry is a line for each kernel's stack, a zero byte and the CUBIN.
std::string pack(const Nvrtc::Output& output) {
  std::string entry;
  for (const auto& [symbol, use] : measureStacks(output.log, output.ptx))
    entry += symbol + ' ' + std::to_string(use.once) + ' ' + std::to_string(use.perLevel) + '\n';
  return entry + '\0' + output.cubin;
}

Compiled unpack(const std::string& entry) {
  const std::size_t split = entry.find('\0');
  Compiled compiled{.cubin = entry.substr(split + 1), .stackUses = {}};
  std::istringstream lines(entry.substr(0, split));
  lines.imbue(std::locale::classic());
  StackUse use;
  for (std::string symbol; lines >> symbol >> use.once >> use.perLevel;) compiled.stackUses[symbol] = use;
  return compiled;
}

}  // namespace

Compiled compile(const glue::Module& original, int architecture) {
  const std::string text = kPrelude + std::string(original.text);
  glue::Module module = original;
  module.text = text;
  std::vector<std::string> options = Nvrtc::optionsFor(architecture);
  options.emplace_back("--ptxas-options=-v");
  std::vector<std::string> toolchain = options;
  toolchain.push_back(Nvrtc::identity());
  return unpack(
      compileCached(module, toolchain, [&] { return pack(Nvrtc::get().compile(module, options)); }));
}

}  // namespace inlay::runtime::cuda
