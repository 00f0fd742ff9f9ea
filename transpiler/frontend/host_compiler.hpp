// Asks the compiler that builds the host's code what its preprocessor says.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace inlay::frontend {

class HostCompiler {
 public:
  HostCompiler() = default;
  /// Of a source's `flags`, it keeps those that change macros, the target or the system's headers. Relative
  /// paths start from `directory`.
  HostCompiler(const std::string& program, const std::vector<std::string>& flags,
               const std::string& directory);

  [[nodiscard]] const std::string& program() const { return words_.at(0); }
  [[nodiscard]] std::string command() const;

  enum class Stream : std::uint8_t { Output, Errors };
  /// What it prints for `text` under one more `option`. Nothing if the compiler fails.
  [[nodiscard]] const std::optional<std::string>& preprocess(const std::string& text, const char* option,
                                                             Stream stream = Stream::Output) const;

 private:
  std::vector<std::string> words_;
};

}  // namespace inlay::frontend
