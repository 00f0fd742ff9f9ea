#pragma once

#include <string>
#include <vector>

#include "ast/kernel.hpp"

namespace inlay {

struct CudaFile {
  std::string text;
  std::vector<std::string> failures;  // what INLAY_FAIL(n + 1) stands for
};

/// Prints the kernels and all that they reach. Names must have been assigned.
CudaFile printCuda(const Kernels& kernels, const std::vector<std::string>& sourceFiles,
                   const std::vector<std::string>& includes);

}  // namespace inlay
