#pragma once

#include <string>
#include <vector>

#include "analysis/call_graph.hpp"
#include "emit/cuda/assign_names.hpp"
#include "emit/cuda/indent_code.hpp"

namespace inlay {

/// Lays code out. Unless it `wraps`, no statement may take more than one line.
using Formatter = std::function<std::string(const std::string& code, bool wraps)>;

struct PrintOptions {
  std::string version;
  std::vector<std::string> sourceFiles;
  bool mapsLines = false;  // with #line directives
  Formatter format = indentCode;
};

struct CudaFile {
  std::string text;
  std::vector<std::string> failures;  // what INLAY_FAIL(n + 1) stands for
  std::map<const Kernel*, std::pair<std::size_t, std::size_t>>
      extents;  // where each begins and ends in `text`
  bool mapsLines = false;
  std::set<std::string> words = {};  // the names that it takes from CUDA and from inlay's helpers
};

/// The functions whose bodies a launch supplies.
std::vector<const Function*> suppliedIn(const CallGraph& graph);
/// The macro that names the file with such a body.
std::string macroOf(const Function& supplied);

/// Prints the kernels and all that they reach. `overloads` comes from assigning their names.
CudaFile printCuda(const Reached& reached, const Overloads& overloads,
                   const std::vector<std::string>& includes, const PrintOptions& options);

}  // namespace inlay
