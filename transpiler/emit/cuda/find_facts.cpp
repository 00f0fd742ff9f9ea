#include "emit/cuda/find_facts.hpp"

#include <llvm/ADT/StringExtras.h>

#include "ir/layout.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

bool anyIntrinsic(const CallGraph& graph, const std::function<bool(const Intrinsic&)>& test) {
  return std::ranges::any_of(graph.intrinsics(),
                             [&](const Function* function) { return test(*function->intrinsic); });
}

glue::CountedLoop::Count forRuntime(const LoopCount& count) {
  return {count.parameter, count.offset, count.size, count.constant, count.perThread};
}

}  // namespace

CodeFacts findFacts(const Kernel& kernel, const CallGraph& graph) {
  CodeFacts facts;
  facts.symbol = kernel.function->name;
  // The loops of an entry point with phases may all have turned out to be empty.
  facts.parallel = kernel.hasPhases() ? !kernel.loops.empty() : kernel.parallelism == Parallelism::OneLoop;
  facts.canFail = graph.canFail();
  facts.sharedBytes = sharedBytesOf(graph.deviceVariables());
  facts.frameSize = kernel.frame != nullptr ? layoutOf(kernel.frame).size : 0;
  facts.recursionLimit = kernel.recursionLimit;
  facts.sequencing = kernel.sequencing;
  for (std::size_t i = 0; i < kernel.queued.size(); ++i) {
    for (const std::size_t size : kernel.queued[i]) facts.queued.push_back({i + 1, size});
  }
  facts.omitted = kernel.omitted;
  facts.takesGraph = kernel.takesGraph;
  facts.prints = anyIntrinsic(graph, [](const Intrinsic& intrinsic) { return intrinsic.text == kPrintf; });
  facts.takesGroups = kernel.takesGroups;
  for (std::size_t loop = 0; loop <= kernel.loops.size(); ++loop) {
    Function* function = loop == 0 ? kernel.function : kernel.loops[loop - 1];
    if (const auto found = kernel.counted.find(function); found != kernel.counted.end()) {
      const std::vector<LoopCount>& counts = found->second;
      facts.counted.push_back(
          {loop, counts.size() == 2, forRuntime(counts.front()), forRuntime(counts.back())});
    }
    if (loop == 0) continue;
    facts.loops.push_back(function->name);
    const auto shuffles = [](const Intrinsic& intrinsic) { return intrinsic.effect == Effect::Shuffle; };
    if (anyIntrinsic(CallGraph({function}), shuffles)) facts.inWarps.push_back(loop);
  }
  return facts;
}

// Only the formatter decides on lines, so each statement is found by the comment that ends it.
std::vector<BarrierLines> findBarriers(const CallGraph& graph, std::string_view text) {
  std::set<std::string> places;
  graph.forEachExpr([&](const Expr* expr) {
    if (threadUseOf(*expr) == ThreadUse::Synchronisation && expr->location.inUserCode())
      places.insert(commentText(expr->location.brief()));
  });
  std::vector<BarrierLines> barriers;
  if (places.empty()) return barriers;
  std::size_t first = 1;
  std::size_t number = 0;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    const auto [code, comment] = line.rsplit("// ");
    if (places.contains(comment.str())) barriers.push_back({first, number, comment.str()});
    if (code.rtrim().take_back().find_first_of(";{}") == 0) first = number + 1;
  }
  return barriers;
}

}  // namespace inlay
