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
    std::string log;  // the warnings
  };

  /// Loads the library on first use.
  static const Nvrtc& get();

  /// Changes with the compiler's version.
  const std::string& identity() const { return identity_; }

  /// `architecture` is 90 for sm_90.
  std::vector<std::string> optionsFor(int architecture) const;

  /// Throws a CompileError with the log if the module does not compile.
  Output compile(const glue::Module& module, std::span<const std::string> options) const;

 private:
  Nvrtc();

  SharedLibrary library_;
  std::optional<SharedLibrary> builtins_;
  std::string identity_;
  bool hasOwnCache_;
};

}  // namespace inlay::runtime::cuda
