#pragma once

#include <optional>

#include "ast/program.hpp"
#include "cli/options.hpp"
#include "emit/cuda_file.hpp"
#include "emit/headers.hpp"

namespace inlay {

struct Translation {
  Kernels kernels;
  Headers headers;
  CudaFile cuda;
  std::string explanation;  // if the options ask for it
};

/// The first stage, which finds most errors. It leaves the imported tree fit to be bound again.
Kernels bindAndCheck(Program& program, Sources& sources, Diagnostics& diagnostics);

/// Everything between the parsed sources and the text of the .cu. Nothing if the input is at fault.
std::optional<Translation> translate(Program& program, Sources& sources, const Options& options,
                                     Diagnostics& diagnostics);

}  // namespace inlay
