#pragma once

#include <functional>
#include <optional>

#include "emit/cuda/cuda_file.hpp"
#include "emit/cuda/headers.hpp"
#include "inline/inline_calls.hpp"
#include "ir/verify.hpp"

namespace inlay {

struct PipelineOptions {
  InlineMode inlineMode = InlineMode::Bound;
  PrintOptions printing = {};
  std::function<void(Stage, Kernels&)> afterStage = {};
  InlineDecisions* decisions = nullptr;  // to be filled in
};

struct Translation {
  Kernels kernels;
  Headers headers;
  CudaFile cuda;
};

/// The first two stages, which find most errors. They leave the imported tree fit to be bound again.
Kernels bindAndCheck(Program& program, const Input& input, Diagnostics& diagnostics);

/// Everything between the parsed sources and the text of the .cu. Nothing if the input is at fault.
std::optional<Translation> translate(Program& program, const Input& input, const PipelineOptions& options,
                                     Diagnostics& diagnostics);

}  // namespace inlay
