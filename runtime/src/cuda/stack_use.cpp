#include "cuda/stack_use.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <vector>

#include "kernel_table.hpp"
#include "system.hpp"

namespace inlay::runtime::cuda {
namespace {

using CallGraph = std::map<std::string_view, std::set<std::string_view>>;

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::string_view kSpace = " \t\r\n";

/// What follows `marker`, or empty.
std::string_view after(std::string_view text, std::string_view marker) {
  const std::size_t at = text.find(marker);
  return at == kNone ? std::string_view() : text.substr(at + marker.size());
}

std::string_view trimmed(std::string_view text, std::string_view from = kSpace) {
  return text.substr(std::min(text.find_first_not_of(from), text.size()));
}

/// The function's name after `.func` or `call`. A result in parentheses may come first.
std::string_view nameAt(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('(')) text = trimmed(after(text, ")"), ", \t\r\n");
  return text.substr(0, text.find_first_of("(,; \t\r\n"));
}

/// Among functions; nothing calls a kernel.
CallGraph callsIn(std::string_view ptx) {
  CallGraph graph;
  std::string_view caller;
  for (ptx = trimmed(ptx); !ptx.empty(); ptx = trimmed(ptx)) {
    const std::string_view word = ptx.substr(0, ptx.find_first_of(kSpace));
    ptx.remove_prefix(word.size());
    if (word.starts_with("//")) {
      ptx = after(ptx, "\n");
    } else if (word == ".func" || word == ".entry") {
      caller = nameAt(ptx);
    } else if (word == "call" || word == "call.uni") {
      graph[caller].insert(nameAt(ptx));
    }
  }
  return graph;
}

bool isInCycle(const CallGraph& graph, std::string_view function) {
  std::set<std::string_view> reached;
  for (std::vector work = {function}; !work.empty();) {
    const auto calls = graph.find(work.back());
    work.pop_back();
    if (calls == graph.end()) continue;
    for (const std::string_view callee : calls->second) {
      if (reached.insert(callee).second) work.push_back(callee);
    }
  }
  return reached.contains(function);
}

}  // namespace

// ptxas compiles functions anew for each kernel, and lists them after it.
StackUses measureStacks(std::string_view log, std::string_view ptx) {
  const CallGraph graph = callsIn(ptx);
  StackUses uses;
  std::string_view kernel;
  std::string_view function;
  for (const std::string_view line : linesOf(log)) {
    if (const std::string_view rest = after(line, "Compiling entry function '"); !rest.empty()) {
      kernel = rest.substr(0, rest.find('\''));
    } else if (const std::string_view name = after(line, "Function properties for "); !name.empty()) {
      function = nameAt(name);
    } else if (const std::size_t end = line.find(" bytes stack frame"); end != kNone && !kernel.empty()) {
      StackUse& use = uses[std::string(kernel)];
      (isInCycle(graph, function) ? use.perLevel : use.once) +=
          numberAt(line.substr(line.rfind(' ', end - 1) + 1));
    }
  }
  return uses;
}

std::size_t stackBytes(const StackUses& uses, const glue::Kernel& kernel) {
  constexpr std::size_t kSpare = 1024;  // the driver's default, in which its printf and malloc run
  constexpr std::size_t kAlignment = 16;
  std::size_t most = 0;
  for (const char* symbol : symbolsOf(kernel)) {
    const auto use = uses.find(symbol);
    if (use == uses.end())
      throw Error("NVRTC did not report the frames of '" + std::string(symbol) +
                  "', so its stack cannot be sized");
    most = std::max(most, use->second.once + use->second.perLevel * deepestCalls(kernel));
  }
  return (most + kSpare + kAlignment - 1) / kAlignment * kAlignment;
}

unsigned highestLimit(const StackUses& uses, const glue::Kernel& kernel, std::size_t bytes) {
  glue::Kernel trial = kernel;
  unsigned limit = 0;
  for (unsigned bit = std::bit_floor(kernel.recursionLimit); bit != 0; bit /= 2) {
    trial.recursionLimit = limit | bit;
    if (trial.recursionLimit <= kernel.recursionLimit && stackBytes(uses, trial) <= bytes) limit |= bit;
  }
  return limit;
}

}  // namespace inlay::runtime::cuda
