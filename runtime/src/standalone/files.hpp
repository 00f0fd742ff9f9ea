// A .cu on disk with all that it includes, as the headers of a module, so that the cache's key covers them.
#pragma once

#include <compare>
#include <map>
#include <string>
#include <vector>

namespace inlay::runtime::standalone {

/// The paths are relative, as glue::Module wants them. Compilers' messages name the files on disk.
struct Files {
  std::map<std::string, std::string> texts;  // by path
  std::string mainPath;
  std::vector<std::string> includeDirectories;

  auto operator<=>(const Files&) const = default;
};

/// Follows each #include with a plain name, whatever condition it is under. What it cannot find is left to
/// the compiler.
Files readFiles(const std::string& file, const std::vector<std::string>& includeDirectories);

}  // namespace inlay::runtime::standalone
