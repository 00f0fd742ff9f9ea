#pragma once

#include <string>
#include <vector>

#include "frontend/host_compiler.hpp"

namespace inlay {

/// The directives that the host's compiler follows.
enum class OpenMp : std::uint8_t { None, Simd, All };

struct CompileCommand {
  std::string file;
  std::string directory;  // what relative paths in the flags start from
  std::vector<std::string> flags;
  frontend::HostCompiler host = {};
  OpenMp openMp = OpenMp::None;
  bool hasGlue = true;   // otherwise it is only read for its bodies
  bool isListed = true;  // by its own name: it must be free of errors, and its definitions win
  bool usesColour = false;
};

}  // namespace inlay
