#include "support/installation.hpp"

#include <llvm/Support/FileSystem.h>

#include <filesystem>

namespace inlay {

const Installation& findInstallation() {
  static const Installation installation = [] {
    const std::filesystem::path program = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
    const auto beside = [&](const char* relative) {
      return (program.parent_path() / relative).lexically_normal();
    };
    return Installation{INLAY_VERSION, beside(INLAY_HEADERS_FROM_BIN), beside(INLAY_BUILTINS_FROM_BIN),
                        INLAY_CLANG_DRIVER, INLAY_CLANG_RESOURCES};
  }();
  return installation;
}

}  // namespace inlay
