// A module without the kernels that will not be launched from it.
#pragma once

#include <span>
#include <string>

#include "inlay/glue.hpp"

namespace inlay::runtime {

/// Every line keeps its number.
class TrimmedModule {
 public:
  /// Leaves out those of `all` that are not `wanted`, as far as their tables say where they are.
  TrimmedModule(const glue::Module& original, std::span<const glue::Kernel* const> all,
                std::span<const glue::Kernel* const> wanted);
  TrimmedModule(const TrimmedModule&) = delete;
  TrimmedModule& operator=(const TrimmedModule&) = delete;

  const glue::Module& module() const { return module_; }

 private:
  std::string text_;
  glue::Module module_;
};

}  // namespace inlay::runtime
