#pragma once

#include <memory>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "frontend/host_compiler.hpp"
#include "frontend/sources.hpp"
#include "ir/program.hpp"

namespace inlay {

/// The directives that the host's compiler follows.
enum class OpenMp : std::uint8_t { None, Simd, All };

struct CompileCommand {
  std::string file;
  std::string directory;  // what relative paths in the flags start from
  std::vector<std::string> flags;
  frontend::HostCompiler host = {};
  OpenMp openMp = OpenMp::None;
  bool hasGlue = true;  // otherwise it is only read for its bodies
};

/// Parses each source once and looks up the configuration's names. Null if Clang rejects a source.
std::unique_ptr<Sources> parseSources(const std::vector<CompileCommand>& commands,
                                      const config::Config& config, Program& program,
                                      Diagnostics& diagnostics);

}  // namespace inlay
