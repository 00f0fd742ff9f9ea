#pragma once

#include <functional>
#include <optional>

#include "emit/cuda/cuda_file.hpp"
#include "emit/cuda/headers.hpp"
#include "inline/inline_calls.hpp"
#include "ir/serialise.hpp"
#include "ir/verify.hpp"

namespace inlay {

using AfterStage = std::function<void(Stage, Kernels&)>;

struct PipelineOptions {
  InlineMode inlineMode = InlineMode::Bound;
  PrintOptions printing = {};
  AfterStage afterStage = {};
  InlineDecisions* decisions = nullptr;  // to be filled in
  bool isPortable = false;               // each kernel gets its serialised tree
};

struct LateOptions {
  unsigned recursionLimit = 0;
  bool keepsCalls = false;
  bool restricts = false;                             // a launch sees all arrays, and so whether they overlap
  const std::set<unsigned>* tagsInColumns = nullptr;  // if an earlier run has chosen them
  bool verifies = true;
  AfterStage afterStage = {};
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

/// The stages after `simplify`, which a specialised kernel goes through again. Returns the calls that they
/// leave, or nothing if the input is at fault.
std::optional<CallGraph> runLateStages(Program& program, Kernels& kernels, const LateOptions& options,
                                       Diagnostics& diagnostics);

}  // namespace inlay
