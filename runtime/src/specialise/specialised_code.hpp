// The text of a specialised kernel, with the tables that glue would have for it.
#pragma once

#include <memory>

#include "specialised_kernel.hpp"

namespace inlay::runtime {

class SpecialisedCode {
 public:
  /// Kernels with the same text share one, and so its compiled program. The last few outlast their kernels.
  static std::shared_ptr<const SpecialisedCode> obtain(const glue::EntryPoint& entry,
                                                       const glue::Kernel& generic, std::size_t leading,
                                                       SpecialisedKernel made);

  SpecialisedCode(const glue::EntryPoint& entry, const glue::Kernel& generic, std::size_t leading,
                  SpecialisedKernel made);
  SpecialisedCode(const SpecialisedCode&) = delete;
  SpecialisedCode& operator=(const SpecialisedCode&) = delete;
  ~SpecialisedCode();

  const glue::EntryPoint& entry() const { return entry_; }
  const std::string& text() const { return made_.text; }

 private:
  void describeArguments(std::size_t leading);

  SpecialisedKernel made_;
  std::string name_;
  std::vector<const char*> failures_;
  std::vector<glue::Barrier> barriers_;
  std::vector<const char*> loops_;
  glue::Layout table_;
  std::vector<glue::Argument> arguments_;
  glue::Module module_;
  glue::Kernel kernel_;
  glue::EntryPoint entry_;
};

}  // namespace inlay::runtime
