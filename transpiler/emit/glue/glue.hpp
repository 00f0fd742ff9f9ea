#pragma once

#include <string>
#include <vector>

#include "emit/cuda/cuda_file.hpp"
#include "emit/cuda/headers.hpp"
#include "ir/kernel.hpp"

namespace inlay {

struct GlueRequest {
  std::vector<std::string> sourceFiles;  // one glue file is made for each
  std::string moduleName = {};
  std::string identity = {};  // differs between any two sets of glue that one program may hold
};

/// For each source, the C++ that the user's compiler builds in its place: the source, and then the tables of
/// inlay/glue.hpp, which describe the kernels to the runtime.
std::vector<std::string> printGlue(const GlueRequest& request, const Kernels& kernels, const CudaFile& cuda,
                                   const Headers& headers, const Input& input, Diagnostics& diagnostics);

}  // namespace inlay
