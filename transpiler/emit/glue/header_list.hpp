// The intrinsic headers as a file, from which inlay-precompile builds the module that the glue describes.
#pragma once

#include <string>

#include "emit/cuda/headers.hpp"
#include "ir/kernel.hpp"

namespace inlay {

/// Records of the forms `directory "PATH"` and `header "PATH" "TEXT"`, in the quoting of std::quoted,
/// and `line-directives` if the .cu `mapsLines`.
std::string headerListText(const Headers& headers, const Kernels& kernels, bool mapsLines);

}  // namespace inlay
