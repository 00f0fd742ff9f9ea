// The stages, top to bottom.
#include "pipeline.hpp"

#include "analysis/call_graph.hpp"
#include "analysis/overwritten_arrays.hpp"
#include "analysis/regions.hpp"
#include "analysis/substitutions.hpp"
#include "analysis/unsequenced.hpp"
#include "bind/bind.hpp"
#include "check/accesses.hpp"
#include "check/atomics.hpp"
#include "check/first_use.hpp"
#include "check/growth.hpp"
#include "check/guard_accesses.hpp"
#include "check/heaps.hpp"
#include "check/own_copies.hpp"
#include "check/parallel_loops.hpp"
#include "check/pass_globals.hpp"
#include "check/per_thread.hpp"
#include "check/plan_transfers.hpp"
#include "check/printing.hpp"
#include "check/random_stream.hpp"
#include "check/reductions.hpp"
#include "check/report_errors.hpp"
#include "check/scratch_tables.hpp"
#include "check/static_locals.hpp"
#include "check/thread_model.hpp"
#include "check/unused_members.hpp"
#include "emit/cuda/assign_names.hpp"
#include "lower/constructors.hpp"
#include "lower/extremes.hpp"
#include "lower/kernel_parameters.hpp"
#include "lower/library_forms.hpp"
#include "lower/vector_views.hpp"
#include "resumable/limit_recursion.hpp"
#include "resumable/phases.hpp"
#include "resumable/recursion.hpp"
#include "schedule/columns.hpp"
#include "schedule/count_loops.hpp"
#include "schedule/global_memory.hpp"
#include "schedule/grid_constants.hpp"
#include "schedule/group_by_class.hpp"
#include "schedule/inline_hints.hpp"
#include "schedule/loop_parameters.hpp"
#include "schedule/pack_loops.hpp"
#include "schedule/private_copies.hpp"
#include "schedule/read_only_graph.hpp"
#include "schedule/restrict_arrays.hpp"
#include "schedule/step_together.hpp"
#include "schedule/stop_after_failure.hpp"
#include "schedule/unroll_loops.hpp"
#include "simplify/fixed_allocations.hpp"
#include "simplify/flatten_records.hpp"
#include "simplify/kernel_signatures.hpp"
#include "simplify/layouts.hpp"
#include "simplify/prune.hpp"
#include "simplify/unwrap_records.hpp"

namespace inlay {
namespace {

/// Runs passes, and the verifier after each. A tree with errors need not be well formed.
class Passes {
 public:
  Passes(Kernels& kernels, const Diagnostics& diagnostics, Stage finished, bool verifies = true)
      : kernels_(kernels), diagnostics_(diagnostics), finished_(finished), verifies_(verifies) {}

  void run(const std::function<void()>& pass) {
    pass();
    verifyAll();
  }

  void runOnEach(const std::function<void(Kernel&)>& pass) {
    run([&] { std::ranges::for_each(kernels_, pass); });
  }

  /// False if the input is at fault.
  bool finish(Stage stage, const AfterStage& afterStage) {
    finished_ = stage;
    verifyAll();
    if (afterStage && !diagnostics_.failed()) afterStage(stage, kernels_);
    return !diagnostics_.failed();
  }

 private:
  void verifyAll() const {
    if (!verifies_ || diagnostics_.failed()) return;
    const CallGraph graph(kernels_);
    for (const Function* function : graph.functions()) verify(*function, finished_);
  }

  Kernels& kernels_;
  const Diagnostics& diagnostics_;
  Stage finished_;
  bool verifies_;
};

/// Returns the objects whose address matters.
AddressedObjects check(Program& program, BoundKernels& bound, const Input& input, Diagnostics& diagnostics) {
  Kernels& kernels = bound.kernels;
  Passes passes(kernels, diagnostics, Stage::Bind);
  passes.run([&] { reportErrors(kernels, diagnostics); });
  passes.run([&] { lowerAtomicStatements(program, kernels, diagnostics); });
  passes.run([&] { serialiseNestedLoops(program, kernels); });
  checkCallDepth(kernels);
  passes.run([&] { groupReductions(program, kernels, diagnostics); });
  checkPrinting(kernels, diagnostics);
  std::vector<Parallelism> loops;
  for (Kernel& kernel : kernels) {
    const Headers headers = gatherHeaders(CallGraph({kernel.function}), input.host, diagnostics);
    loops.push_back(countParallelLoops(kernel, diagnostics));
    kernel.threads = findThreadModel(kernel, loops.back(), headers.identifiers, diagnostics);
  }
  passes.run([&] { keyRandomStreams(program, kernels); });
  passes.run([&] { hoistStaticLocals(program, kernels, diagnostics); });
  passes.run([&] { passHeaps(program, kernels, input.settings.heapPerThread, diagnostics); });
  passes.run([&] { passGlobals(program, kernels, diagnostics); });
  AddressedObjects addressed;
  RegionMap regions;
  std::set<const Expr*> ownAtomics;
  std::deque<PointsTo> pointsTo;  // to which the guards refer
  std::vector<std::vector<Guard>> guards(kernels.size());
  const std::set<const Field*>& perThread = input.settings.perThread;
  ScratchTables tables(perThread);
  const bool isWellFormed = !diagnostics.failed();
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    Kernel& kernel = kernels[i];
    const std::size_t earlierErrors = diagnostics.errorCount();
    planTransfers(program, kernel, bound.membersUsed[i].fields, bound.choices, input, diagnostics);
    AccessFindings found = checkAccesses(
        kernel, loops[i], input.settings, [&](const Field& field) { return input.host.proposeExtent(field); },
        diagnostics);
    checkAllocations(found.pointsTo, perThread, diagnostics);
    if (found.parallelism == Parallelism::None && !kernel.threads.isPerThread && !diagnostics.failed())
      remarkOnSerialLoop(kernel, found.pointsTo, diagnostics);
    // Conflicts in CUDA's own model are the user's business.
    const bool mayConflict = found.parallelism != Parallelism::None && !kernel.threads.isPerThread;
    std::optional<Trace> trace;
    if ((mayConflict || !found.scratchWrites.empty()) && isWellFormed &&
        diagnostics.errorCount() == earlierErrors) {
      trace.emplace(kernel, found.pointsTo, perThread, found.sharedLocals);
      checkPerThread(*trace, perThread, diagnostics);
      tables.add(
          planOwnCopies(kernel, findEntangledScratch(*trace, perThread), perThread, found, diagnostics));
    }
    tables.noteUses(kernel, found);
    addressed.merge(found.addressed);
    ownAtomics.merge(found.ownAtomics);
    kernel.parallelism = found.parallelism;
    kernel.accesses = std::move(found.accesses);
    for (const auto& [expr, own] : findRegions(kernel, found.pointsTo, kernel.accesses, perThread))
      regions[expr].add(own);
    if (kernel.hasPhases()) checkGrowthOfPhases(kernel);
    if (mayConflict && trace) {
      ConflictPlan plan = planConflicts(kernel, *trace, diagnostics);
      kernel.independence = std::move(plan.independence);
      kernel.accesses = std::move(plan.accesses);
      guards[i] = std::move(plan.guards);
      kernel.contested = findContested(guards[i], found.writtenOutsideLoops);
    }
    if (!guards[i].empty()) pointsTo.push_back(std::move(found.pointsTo));
    skipUnusedMembers(kernel, bound.membersUsed[i]);
  }
  CallGraph(kernels).forEachExpr([&](Expr* expr) { expr->regions = regions[expr]; });
  allowOwnTargets(program, kernels, ownAtomics);
  tables.markUses(program, diagnostics);
  passes.run([&] {
    for (std::size_t i = 0; i < kernels.size(); ++i) guardAccesses(program, kernels[i], guards[i]);
  });
  if (!diagnostics.failed()) passes.runOnEach([&](Kernel& kernel) { makeOwnCopies(program, kernel); });
  if (!diagnostics.failed())
    passes.run([&] { tables.finish(program, kernels, input.settings.heapPerThread, diagnostics); });
  return addressed;
}

/// `trial` holds what the checks report. What binding reports is said only once, so it cannot be taken back.
Kernels bindAndCheckOnce(Program& program, const Input& input, Diagnostics& diagnostics,
                         std::optional<Diagnostics::Trial>& trial) {
  if (trial) trial->drop();
  // The checks may find that a bound object needs an address of its own, which changes types.
  for (AddressedObjects addressed;; trial->drop()) {
    trial.reset();
    BoundKernels bound = bindKernels(program, input, addressed, diagnostics);
    trial.emplace(diagnostics);
    const std::size_t known = addressed.size();
    addressed.merge(check(program, bound, input, diagnostics));
    if (addressed.size() == known) return std::move(bound.kernels);
  }
}

}  // namespace

Kernels bindAndCheck(Program& program, const Input& input, Diagnostics& diagnostics) {
  std::optional<Diagnostics::Trial> trial;
  const auto attempt = [&] { return bindAndCheckOnce(program, input, diagnostics, trial); };
  Kernels kernels = attempt();
  std::vector<FirstUse> uses = findFirstUses(kernels);
  if (!diagnostics.failed())
    std::erase_if(uses, [&](const FirstUse& use) { return !use.isContested(kernels); });
  if (uses.empty()) return kernels;

  for (FirstUse& use : uses) use.cut(program);
  kernels = attempt();
  // Each goes back in if it does no harm.
  for (FirstUse& use : uses) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the attempt changes it
    const std::set<std::string> known = diagnostics.reported();
    const bool mustStay = use.isDecidedOnDevice(kernels);
    use.restore();
    kernels = attempt();
    const bool addsErrors = diagnostics.failed() && !std::ranges::includes(known, diagnostics.reported());
    if (mustStay || (!addsErrors && !use.isContested(kernels))) continue;
    use.cut(program);
    kernels = attempt();
  }
  return kernels;
}

std::optional<Translation> translate(Program& program, const Input& input, const PipelineOptions& options,
                                     Diagnostics& diagnostics) {
  // The checks come before inlining, so that every mode accepts the same programs.
  Kernels kernels = bindAndCheck(program, input, diagnostics);
  Passes passes(kernels, diagnostics, Stage::Check);
  // Before inlining too, which would hide that a declaration is used.
  Headers headers = gatherHeaders(CallGraph(kernels), input.host, diagnostics);
  for (Kernel& kernel : kernels) {
    kernel.substitutions = listSubstitutions(kernel);
    if (!diagnostics.failed()) kernel.unsequenced = findUnsequenced(kernel);
    const CallGraph graph({kernel.function});
    for (const Function* function : graph.functions()) kernel.strictness.add(function->strictness);
  }
  if (!passes.finish(Stage::Check, options.afterStage)) return std::nullopt;

  passes.run([&] { copyVectorViews(program, kernels); });
  passes.run([&] { lowerExtremes(program, kernels); });
  passes.run([&] { dropLibraryPlaceholders(program, kernels); });
  passes.run([&] { lowerConstructors(program, kernels, diagnostics); });
  passes.runOnEach([&](Kernel& kernel) { passByValue(program, kernel); });
  if (!passes.finish(Stage::Lower, options.afterStage)) return std::nullopt;

  inlineCalls(program, kernels, options.inlineMode, diagnostics, options.decisions);
  if (!passes.finish(Stage::Inline, options.afterStage)) return std::nullopt;

  passes.run([&] { prune(program, kernels); });
  checkLayouts(kernels, diagnostics);
  passes.run([&] { placeFixedAllocations(program, kernels); });
  for (Kernel& kernel : kernels) kernel.overwritten = findOverwrittenArrays(kernel);
  passes.runOnEach([&](Kernel& kernel) { finishSignature(program, kernel, diagnostics); });
  useConstantMemory(program, kernels, diagnostics);
  if (!diagnostics.failed()) passes.run([&] { unwrapRecords(program, kernels); });
  if (!diagnostics.failed()) passes.run([&] { flattenRecords(program, kernels); });
  if (!passes.finish(Stage::Simplify, options.afterStage)) return std::nullopt;

  nameSuppliedFunctions(kernels, headers.identifiers);
  // With layouts and arguments final, a specialised kernel can share the glue's tables.
  const auto isPortable = [&](const Kernel& kernel) {
    return options.isPortable && kernel.entry->role != Role::Algorithm;
  };
  for (Kernel& kernel : kernels) {
    if (isPortable(kernel)) kernel.portable = serialise(kernel, CallGraph({kernel.function}).functions());
  }
  const LateOptions late{.recursionLimit = input.settings.recursionLimit,
                         .keepsCalls = options.inlineMode == InlineMode::None,
                         .restricts = true,
                         .afterStage = options.afterStage};
  if (!runLateStages(program, kernels, late, diagnostics)) return std::nullopt;
  for (Kernel& kernel : kernels) {
    if (!isPortable(kernel)) continue;
    kernel.portable = serialise({kernel.portable, tagsInColumns(kernel), late.recursionLimit, late.keepsCalls,
                                 headers.includes, headers.identifiers, options.printing.version,
                                 options.printing.sourceFiles, options.printing.mapsLines});
  }

  const Reached reached(kernels);
  const Overloads overloads = assignNames(reached, headers.identifiers);
  CudaFile cuda = printCuda(reached, overloads, headers.includes, options.printing);
  return Translation{std::move(kernels), std::move(headers), std::move(cuda)};
}

std::optional<CallGraph> runLateStages(Program& program, Kernels& kernels, const LateOptions& options,
                                       Diagnostics& diagnostics) {
  Passes passes(kernels, diagnostics, Stage::Simplify, options.verifies);
  // This late, since earlier passes take a kernel for one function that runs from top to bottom.
  const unsigned limit = options.recursionLimit;
  CallGraph calls(kernels);
  const bool hasCycle = calls.hasCycle();
  if (hasCycle) {
    passes.run([&] { prepareRecursion(program, kernels, options.keepsCalls); });
    passes.run([&] { limitRecursion(program, kernels, limit); });
    if (!options.keepsCalls)
      passes.run([&] { turnRecursionIntoLoops(program, kernels, limit, diagnostics); });
  }
  if (std::ranges::any_of(kernels, &Kernel::hasPhases)) passes.run([&] { preparePhases(program, kernels); });
  passes.run([&] { splitPhases(program, kernels, diagnostics); });
  for (Kernel& kernel : kernels) kernel.recursionLimit = hasCycle && recurses(kernel) ? limit : 0;
  if (!passes.finish(Stage::Resumable, options.afterStage)) return std::nullopt;

  if (hasCycle || std::ranges::any_of(kernels, &Kernel::hasPhases)) calls = CallGraph(kernels);
  limitInlineHints(calls);
  passes.runOnEach(markGridConstants);
  passes.runOnEach([&](Kernel& kernel) { stepTogether(program, kernel, calls); });
  passes.runOnEach([&](Kernel& kernel) { mergePrivateCopies(program, kernel); });
  passes.run([&] { unrollLoopsOverArrays(calls); });
  passes.run([&] { groupByClass(program, kernels, options.tagsInColumns); });
  passes.run([&] { packLoops(program, kernels, calls); });
  passes.run([&] { markGlobalPointers(program, calls); });
  passes.run([&] { markReadOnlyGraph(program, kernels, calls); });
  if (options.restricts) passes.run([&] { restrictArrays(program, kernels); });
  passes.runOnEach(omitLoopParameters);
  passes.runOnEach([&](Kernel& kernel) { countLoops(kernel, calls); });
  passes.run([&] { stopAfterFailure(program, kernels, calls); });
  passes.finish(Stage::Schedule, options.afterStage);
  return calls;
}

}  // namespace inlay
