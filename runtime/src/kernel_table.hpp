// What both devices read from a glue::Kernel.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "inlay/error.hpp"
#include "inlay/glue.hpp"

namespace inlay::runtime {

/// The kernel's own symbol, and then those of its loops.
inline std::vector<const char*> symbolsOf(const glue::Kernel& kernel) {
  std::vector<const char*> symbols = {kernel.symbol};
  for (const char* loop : kernel.loops) symbols.push_back(loop);
  return symbols;
}

inline bool reachesDevice(const glue::Argument& argument) {
  return argument.layout != nullptr && argument.layout->deviceSize != 0;
}

inline bool isConstant(const glue::Argument& argument) {
  return reachesDevice(argument) && argument.symbol != nullptr;
}

/// A __constant__ variable that each launch fills.
struct Constant {
  const char* symbol;
  std::size_t size;
};

/// Those of the arguments in their order, and then the pointers to the stamps and to the output.
inline std::vector<Constant> constantsOf(const glue::Kernel& kernel) {
  std::vector<Constant> constants;
  for (const glue::Argument& argument : kernel.arguments) {
    if (isConstant(argument)) constants.push_back({argument.symbol, argument.layout->deviceSize});
  }
  if (kernel.grain != 0) constants.push_back({glue::kChecksSymbol, sizeof(void*)});
  if (kernel.prints) constants.push_back({glue::kOutputSymbol, sizeof(void*)});
  return constants;
}

/// How often one function can be on a thread's stack: the first call, those within the limit, and one that
/// fails.
inline std::size_t deepestCalls(const glue::Kernel& kernel) {
  return kernel.recursionLimit == 0 ? 1 : std::size_t{kernel.recursionLimit} + 2;
}

/// The device cannot give each thread a stack of `bytes`. `fitting` is the highest recursion limit that it
/// can serve, if that is known, or 0 for none.
inline Error stackError(const glue::Kernel& kernel, std::size_t bytes, const std::string& cause,
                        std::optional<unsigned> fitting = {}) {
  std::string text = "the device cannot give each thread of '" + std::string(kernel.symbol) +
                     "' a stack of " + std::to_string(bytes) + " bytes";
  if (kernel.recursionLimit != 0) {
    text += ", which recursion to a depth of " + std::to_string(kernel.recursionLimit) + " may need; ";
    text +=
        fitting == 0U ? "no 'recursion_limit' is low enough" : "lower 'recursion_limit' in the configuration";
    if (fitting > 0U) text += " to " + std::to_string(*fitting) + " or less";
  }
  return Error(text + " (" + cause + ")");
}

/// Its frame says which loop is due.
inline bool isStateMachine(const glue::Kernel& kernel) {
  return !kernel.loops.empty() && kernel.sequencing <= glue::Sequencing::InOrder;
}

inline bool takesFrame(const glue::Kernel& kernel) { return isStateMachine(kernel) || kernel.frameSize != 0; }

/// `loop` counts as in Session::start.
inline bool takesParameter(const glue::Kernel& kernel, std::size_t loop, std::size_t position) {
  return kernel.omitted.empty() || position >= 64 || (kernel.omitted[loop] >> position & 1) == 0;
}

/// Likewise.
inline std::vector<std::size_t> parameterSizes(const glue::Kernel& kernel, std::size_t loop) {
  std::vector<std::size_t> sizes;
  std::size_t position = 0;
  const auto add = [&](std::size_t size) {
    if (takesParameter(kernel, loop, position++)) sizes.push_back(size);
  };
  for (const glue::Argument& argument : kernel.arguments) {
    if (reachesDevice(argument) && !isConstant(argument)) add(argument.layout->deviceSize);
  }
  for (const bool takesPointer :
       {kernel.takesGraph, kernel.takesGroups, kernel.resultSize != 0, takesFrame(kernel)}) {
    if (takesPointer) add(sizeof(void*));
  }
  if (loop == 0 && isStateMachine(kernel)) add(sizeof(int));
  if (loop == 0 && kernel.sequencing == glue::Sequencing::Queued) add(sizeof(glue::LaunchQueue));
  for (const glue::QueuedValue& value : kernel.queued) {
    if (value.loop == loop) add(value.size);
  }
  return sizes;
}

}  // namespace inlay::runtime
