#pragma once

#include <string>

namespace inlay {

/// Where the files that the transpiler reads on its own account are.
struct Installation {
  std::string version;
  std::string headers;   // holds inlay/inlay.hpp
  std::string builtins;  // holds inlay/builtins.hpp
  std::string clang;     // the driver's path, from which Clang finds the standard library
  std::string clangResources;
};

/// The build tree is laid out like an installation, so one rule serves both.
const Installation& findInstallation();

}  // namespace inlay
