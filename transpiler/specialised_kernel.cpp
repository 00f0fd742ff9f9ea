#include "specialised_kernel.hpp"

#include "emit/cuda/find_facts.hpp"
#include "ir/layout.hpp"
#include "ir/transfers.hpp"
#include "pipeline.hpp"
#include "specialise/specialise.hpp"
#include "support/limits.hpp"
#include "support/stack.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

bool comparesWithLater(const Kernel& kernel, std::size_t leading) {
  const std::set<const Transfer*> fixed = transfersOf(std::span(kernel.arguments).first(leading));
  const std::set<const Transfer*> later = transfersOf(std::span(kernel.arguments).subspan(leading));
  const auto liesIn = [](const std::vector<const Transfer*>& side, const std::set<const Transfer*>& all) {
    return std::ranges::any_of(side, [&](const Transfer* home) { return all.contains(home); });
  };
  return std::ranges::any_of(kernel.accesses.related, [&](const HostAccesses::Relation& sides) {
    return (liesIn(sides.first, fixed) && liesIn(sides.second, later)) ||
           (liesIn(sides.first, later) && liesIn(sides.second, fixed));
  });
}

void describeConstants(const Kernel& kernel, const CallGraph& calls, SpecialisedKernel& made) {
  std::size_t bytes = 0;
  for (const Variable* variable : calls.deviceVariables())
    bytes += variable->storage == Storage::Uploaded ? layoutOf(variable->type).size : 0;
  if (bytes > kConstantBytes) {
    throw std::runtime_error("its values need " + std::to_string(bytes) +
                             " bytes of constant memory, which has " + std::to_string(kConstantBytes));
  }
  for (const Argument& argument : kernel.arguments) {
    if (argument.uploaded == nullptr) continue;
    const bool isRead = std::ranges::count(calls.deviceVariables(), argument.uploaded) != 0;
    made.constants.push_back(isRead ? argument.uploaded->name : "");
  }
}

SpecialisedKernel translate(const PortableKernel& portable, const LiveGraph& graph,
                            Diagnostics& diagnostics) {
  Program program;
  Kernels kernels;
  Kernel& kernel = kernels.emplace_back(deserialiseKernel(program, portable.tree));
  SpecialisedKernel made;
  made.comparesWithLater = comparesWithLater(kernel, graph.arguments.size());

  KernelSpecialiser specialiser(program, kernels, graph);
  const LateOptions options{.recursionLimit = portable.recursionLimit,
                            .keepsCalls = portable.keepsCalls,
                            .tagsInColumns = &portable.tagsInColumns,
                            .verifies = std::getenv("INLAY_VERIFY_TREE") != nullptr};
  const std::optional<CallGraph> scheduled = runLateStages(program, kernels, options, diagnostics);
  if (!scheduled) return made;
  FilledTable table = specialiser.finish(*scheduled);

  const Reached reached(kernels);
  const Overloads overloads = assignNames(reached, portable.identifiers);
  CudaFile cuda = printCuda(reached, overloads, portable.includes,
                            {portable.release, portable.sourceFiles, portable.mapsLines});
  const CallGraph& calls = reached.graph;
  if (kernel.threads.synchronises) made.barriers = findBarriers(calls, cuda.text);
  made.text = std::move(cuda.text);
  made.failures = std::move(cuda.failures);
  made.facts = findFacts(kernel, calls);
  made.hasChecks = cuda.words.contains(glue::kChecksSymbol);
  describeConstants(kernel, calls, made);
  if (table.variable != nullptr) made.tableName = table.variable->name;
  made.table = std::move(table.bytes);
  made.needsGraph = table.leadsToGraph;
  return made;
}

}  // namespace

SpecialisedKernel translateSpecialised(std::string_view portable, const LiveGraph& graph) {
  std::ostringstream log;
  Diagnostics diagnostics(log);
  SpecialisedKernel made;
  try {
    callOnLargeStack([&] { made = translate(deserialisePortable(portable), graph, diagnostics); });
  } catch (const LimitError& error) {
    diagnostics.error(error.diagnostic);
  } catch (const std::logic_error& error) {
    throw std::runtime_error(std::string("an internal error, which is a bug in inlay: ") + error.what());
  }
  if (diagnostics.failed()) throw std::runtime_error(log.str());
  return made;
}

}  // namespace inlay
