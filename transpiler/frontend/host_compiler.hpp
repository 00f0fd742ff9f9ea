// Asks the compiler that builds the host's code what its preprocessor says.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace inlay::frontend {

class HostCompiler {
 public:
  HostCompiler() = default;
  /// Of a source's `flags`, it keeps those that change macros.
  HostCompiler(const std::string& program, const std::vector<std::string>& flags);

  [[nodiscard]] const std::string& program() const { return words_.at(0); }
  [[nodiscard]] std::string command() const;

  /// The output for `text` under one more `option`. Nothing if the compiler fails.
  [[nodiscard]] const std::optional<std::string>& preprocess(const std::string& text,
                                                             const char* option) const;

 private:
  std::vector<std::string> words_;
};

}  // namespace inlay::frontend
