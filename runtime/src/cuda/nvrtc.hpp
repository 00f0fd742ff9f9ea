// NVRTC, loaded at run time.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "inlay/glue.hpp"
#include "shared_library.hpp"

namespace inlay::runtime::cuda {

class Nvrtc {
 public:
  struct Output {
    std::string cubin;  // not PTX, which a driver older than the toolkit refuses
    std::string ptx;
    std::string log;               // the warnings
    std::string standaloneSymbol;  // the mangled name of Module::standaloneKernel
  };

  /// Loads the library on first use.
  static const Nvrtc& get();

  // A hit in the cache needs only these two, so they do not load the library.
  /// Changes with the compiler's file.
  static std::string identity();
  /// `architecture` is 90 for sm_90.
  static std::vector<std::string> optionsFor(int architecture);

  /// Those that it compiles for, in ascending order.
  std::vector<int> architectures() const;

  /// Throws a CompileError with the log if the module does not compile.
  Output compile(const glue::Module& module, std::span<const std::string> options) const;

 private:
  Nvrtc();

  std::string describeArchitectures() const;

  SharedLibrary library_;
  std::optional<SharedLibrary> builtins_;
  bool hasOwnCache_;
};

}  // namespace inlay::runtime::cuda
