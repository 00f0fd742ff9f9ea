#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/compile_command.hpp"
#include "support/diagnostics.hpp"

namespace inlay {

/// How to parse each of `files`: with its flags from the compile database in `databaseDirectory`, if that is
/// not empty, and then `flags`. The flags may be GCC's or Clang's. Without a database, `compiler` is the
/// host's.
std::vector<CompileCommand> compileCommands(const std::vector<std::string>& files,
                                            const std::string& databaseDirectory, const std::string& compiler,
                                            const std::vector<std::string>& flags, Diagnostics& diagnostics);

/// The C++ sources that the compile database in that folder lists, as far as they exist.
std::vector<std::string> sourcesInDatabase(const std::string& directory, Diagnostics& diagnostics);

/// Replaces each @FILE, relative to `directory`, with the words in that file.
std::vector<std::string> expandResponseFiles(const std::vector<std::string>& words,
                                             const std::string& directory, Diagnostics& diagnostics);

}  // namespace inlay
