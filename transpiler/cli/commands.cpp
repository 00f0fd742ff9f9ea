#include "cli/commands.hpp"

#include <llvm/Support/FileSystem.h>

#include "frontend/flags.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

/// Those that change what a source computes, as the user would write them.
std::set<std::string> usersFlags(const CompileCommand& command) {
  std::set<std::string> flags;
  if (command.openMp == OpenMp::All) flags.insert("-fopenmp");
  llvm::StringRef previous;
  for (const llvm::StringRef flag : command.flags) {
    if (flag.contains("__FAST_MATH__=")) flags.insert("-ffast-math");
    if (std::exchange(previous, flag) == "-include" && !flag.contains("cmake_pch"))
      flags.insert("-include " + flag.str());
    // The other macros are the compiler's and CMake's.
    const bool isMacro = flag.starts_with("-D") && !flag.starts_with("-D_") && !flag.ends_with("_EXPORTS");
    if (isMacro || flag.starts_with("-f") || flag.starts_with("-m")) flags.insert(flag.str());
  }
  return flags;
}

/// The glue takes the place of the library's object, so the ordinary call would change too.
void warnOfLostFlags(const CompileCommand& listed, const CompileCommand& inLibrary,
                     Diagnostics& diagnostics) {
  const std::set<std::string> kept = usersFlags(listed);
  for (const std::string& flag : usersFlags(inLibrary)) {
    if (kept.contains(flag)) continue;
    diagnostics.warning(
        {{},
         quote(listed.file) + " is listed, and so compiled without the " + flag +
             " that it has in its library",
         {{{}, "give it that flag too: in CMake with target_compile_options, by hand after '--'"}}});
  }
}

}  // namespace

std::vector<CompileCommand> commandsFor(const Options& options, Diagnostics& diagnostics) {
  const bool isWhole = options.sources.empty();
  std::vector<CompileCommand> commands =
      compileCommands(isWhole ? sourcesInDatabase(options.database, diagnostics) : options.sources,
                      options.database, options.compiler, options.flags, diagnostics);
  std::map<llvm::sys::fs::UniqueID, std::size_t> positions;
  // Of the first command for its file.
  const auto positionOf = [&](const CompileCommand& command, std::size_t ifNew) {
    llvm::sys::fs::UniqueID file{};
    return llvm::sys::fs::getUniqueID(command.file, file) ? ifNew
                                                          : positions.try_emplace(file, ifNew).first->second;
  };
  for (std::size_t i = 0; i < commands.size(); ++i) {
    positionOf(commands[i], i);
    commands[i].isListed = !isWhole;
  }

  const auto addBodies = [&](std::vector<CompileCommand> more) {
    for (CompileCommand& command : more) {
      command.hasGlue = command.isListed = false;
      const std::size_t position = positionOf(command, commands.size());
      if (position == commands.size()) {
        commands.push_back(std::move(command));
      } else if (commands[position].isListed) {
        warnOfLostFlags(commands[position], command, diagnostics);
      }
    }
  };
  const std::string compiler = commands.empty() ? options.compiler : commands[0].host.program();
  for (const std::string& library : options.libraries) {
    const std::vector<std::string> words = expandResponseFiles({"@" + library}, ".", diagnostics);
    const auto dashes = std::ranges::find(words, "--");
    addBodies(compileCommands({words.begin(), dashes}, "", compiler, {dashes, words.end()}, diagnostics));
  }
  for (const std::string& database : options.libraryDatabases)
    addBodies(compileCommands(sourcesInDatabase(database, diagnostics), database, compiler, {}, diagnostics));
  for (CompileCommand& command : commands) command.usesColour = options.coloursErrors;
  return commands;
}

}  // namespace inlay
