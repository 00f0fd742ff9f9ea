// The intrinsic headers that the .cu includes, gathered so that a program can carry them.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/call_graph.hpp"
#include "ir/kernel.hpp"

namespace inlay {

struct Headers {
  struct File {
    std::string path;
    std::string relativePath;  // from a directory above all the files
    std::string text;
  };
  std::vector<std::string> includes;     // as the .cu spells them
  std::vector<File> files;               // those, and what they include
  std::vector<std::string> directories;  // relative, to search for them
  std::set<std::string> identifiers;
};

/// A header that is nowhere on the include path is left to the CUDA Toolkit if its name says that it is
/// CUDA's.
Headers gatherHeaders(const CallGraph& graph, const HostNames& hostNames, Diagnostics& diagnostics);

}  // namespace inlay
