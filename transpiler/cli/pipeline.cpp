#include "cli/pipeline.hpp"

#include <iostream>

#include "ast/call_graph.hpp"
#include "ast/dump.hpp"
#include "ast/verify.hpp"
#include "passes/assign_names.hpp"
#include "passes/bind.hpp"
#include "passes/check_accesses.hpp"
#include "passes/check_growth.hpp"
#include "passes/check_layouts.hpp"
#include "passes/kernel_signatures.hpp"
#include "passes/limit_recursion.hpp"
#include "passes/list_substitutions.hpp"
#include "passes/lower_constructors.hpp"
#include "passes/overwritten_arrays.hpp"
#include "passes/pack_maps.hpp"
#include "passes/parallel_loops.hpp"
#include "passes/pass_globals.hpp"
#include "passes/plan_transfers.hpp"
#include "passes/prune.hpp"
#include "passes/random_stream.hpp"
#include "passes/recursion_to_loops.hpp"
#include "passes/report_errors.hpp"
#include "passes/split_phases.hpp"
#include "passes/step_together.hpp"
#include "passes/thread_model.hpp"
#include "passes/tile_loops.hpp"
#include "review/explanation.hpp"

namespace inlay {

Kernels bindAndCheck(Program& program, Sources& sources, Diagnostics& diagnostics) {
  Kernels kernels;
  // The checks may find that a bound object needs an address of its own, which changes types.
  OutOfLine outOfLine;
  for (std::size_t known = SIZE_MAX; std::exchange(known, outOfLine.size()) != outOfLine.size();) {
    kernels = bindKernels(program, sources, outOfLine, diagnostics);
    reportErrors(kernels, diagnostics);
    placeParallelLoops(program, kernels, diagnostics);
    checkGrowth(kernels);
    for (Kernel& kernel : kernels)
      classifyThreads(kernel, gatherHeaders(CallGraph({kernel.function}), sources, diagnostics).identifiers,
                      diagnostics);
    keyRandomStreams(program, kernels);
    passGlobals(program, kernels, diagnostics);
    for (Kernel& kernel : kernels) {
      planTransfers(program, kernel, sources, diagnostics);
      checkAccesses(kernel, sources.settings(), outOfLine, diagnostics);
    }
  }
  return kernels;
}

std::optional<Translation> translate(Program& program, Sources& sources, const Options& options,
                                     Diagnostics& diagnostics) {
  Kernels kernels;
  const auto passes = [&](const std::string& stage) {
    if (diagnostics.failed()) return false;
    const CallGraph graph(kernels);
    for (const Function* function : graph.functions()) {
      if (stage == options.dumpAfter) std::cerr << dump(*function) << '\n';
      verify(*function);
    }
    return true;
  };

  // The checks come before inlining, so that every mode accepts the same programs.
  kernels = bindAndCheck(program, sources, diagnostics);
  // Before inlining too, which would hide that a declaration is used.
  Headers headers = gatherHeaders(CallGraph(kernels), sources, diagnostics);
  for (Kernel& kernel : kernels) listSubstitutions(kernel);
  if (!passes("bind")) return std::nullopt;
  std::optional<Explanation> explanation;
  if (options.explains) explanation.emplace(kernels, sources.settings());

  lowerConstructors(program, kernels, diagnostics);
  for (Kernel& kernel : kernels) passByValue(program, kernel);
  if (!passes("lower")) return std::nullopt;

  const Verdicts verdicts = inlineCalls(program, kernels, options.inlineMode, diagnostics);
  if (!passes("inline")) return std::nullopt;

  prune(program, kernels);
  checkLayouts(kernels, diagnostics);
  for (Kernel& kernel : kernels) findOverwrittenArrays(kernel);
  for (Kernel& kernel : kernels) finishSignature(program, kernel, diagnostics);
  useConstantMemory(program, kernels, diagnostics);
  limitRecursion(program, kernels, sources.settings().recursionLimit, diagnostics);
  if (!passes("prune")) return std::nullopt;
  if (options.inlineMode != InlineMode::None)
    turnRecursionIntoLoops(program, kernels, sources.settings().recursionLimit, diagnostics);

  // Last, since the passes above take a kernel for one function that runs from top to bottom.
  for (Kernel& kernel : kernels) {
    splitPhases(program, kernel, diagnostics);
    markGridConstants(kernel);
    tileLoops(kernel);
    stepTogether(program, kernel);
    packMap(program, kernel);
  }
  if (!passes("split")) return std::nullopt;

  assignNames(kernels, headers.identifiers);
  CudaFile cuda = printCuda(kernels, options.sources, headers.includes, options.mapsLines);
  std::string explained = explanation ? explanation->text(verdicts) : "";
  return Translation{std::move(kernels), std::move(headers), std::move(cuda), std::move(explained)};
}

}  // namespace inlay
