#pragma once

#include <string>
#include <vector>

#include "ast/call_graph.hpp"
#include "ast/kernel.hpp"

namespace inlay {

struct CudaFile {
  std::string text;
  std::vector<std::string> failures;  // what INLAY_FAIL(n + 1) stands for
  std::map<const Kernel*, std::pair<std::size_t, std::size_t>>
      extents;  // where each begins and ends in `text`
};

/// The functions whose bodies a launch supplies.
std::vector<const Function*> suppliedIn(const CallGraph& graph);
/// The macro that names the file with such a body.
std::string macroOf(const Function& supplied);

/// Prints the kernels and all that they reach. Names must have been assigned.
/// `mapsLines` adds #line directives.
CudaFile printCuda(const Kernels& kernels, const std::vector<std::string>& sourceFiles,
                   const std::vector<std::string>& includes, bool mapsLines = false);

}  // namespace inlay
