#pragma once

#include <string>
#include <vector>

#include "inlay/glue.hpp"
#include "system.hpp"

namespace inlay::runtime {

/// A module and its headers as temporary files, so that both compilers resolve #include in the usual way.
class SourceTree {
 public:
  explicit SourceTree(const glue::Module& module);

  const std::filesystem::path& mainFile() const { return mainFile_; }
  const std::vector<std::string>& includeOptions() const { return includeOptions_; }

  /// A compiler's log with the names that the user knows.
  std::string tidy(std::string log) const { return without(std::move(log), (root_.path() / "").string()); }

 private:
  TemporaryDirectory root_;
  std::filesystem::path mainFile_;
  std::vector<std::string> includeOptions_;
};

}  // namespace inlay::runtime
