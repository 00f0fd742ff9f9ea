// Builds tables with any field of glue::Kernel.
#pragma once

#include <deque>

#include "tables.hpp"

namespace inlay::test {

/// What has to live as long as a table.
template <class T>
std::span<const T> kept(std::vector<T> values) {
  static std::deque<std::vector<T>> all;
  return all.emplace_back(std::move(values));
}

inline std::span<const glue::Argument> taking(std::vector<glue::Argument> arguments) {
  return kept(std::move(arguments));
}

inline const glue::EntryPoint& entryPoint(const glue::Module& module, std::vector<glue::Kernel> kernels,
                                          std::vector<const void* (*)()> globals = {}) {
  const char* name = kernels.front().symbol;
  return kept<glue::EntryPoint>({{name, &module, kept(std::move(kernels)), kept(std::move(globals))}})
      .front();
}

template <auto entry>
bool defineKernel(const glue::Module& module, const glue::Kernel& kernel,
                  std::vector<const void* (*)()> globals = {}) {
  glue::registerEntryPoint(glue::keyOf(entry), entryPoint(module, {kernel}, std::move(globals)));
  return true;
}

inline glue::Argument anInt() { return {"n", bytes<int>(), false}; }
inline glue::Argument writtenInts() { return {"out", sequence<std::span<int>>({.written = true}), false}; }

/// A kernel in CUDA's own model that takes an int and writes a span of them.
inline glue::Kernel perThreadKernel(const char* symbol) {
  return {.symbol = symbol,
          .variant = "",
          .arguments = taking({anInt(), writtenInts()}),
          .canFail = true,
          .perThread = true,
          .needsGrid = true,
          .synchronises = true};
}

}  // namespace inlay::test
