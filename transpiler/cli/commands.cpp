#include "cli/commands.hpp"

#include <llvm/Support/FileSystem.h>

#include "frontend/flags.hpp"

namespace inlay {

std::vector<CompileCommand> commandsFor(const Options& options, Diagnostics& diagnostics) {
  const bool isWhole = options.sources.empty();
  std::vector<CompileCommand> commands =
      compileCommands(isWhole ? sourcesInDatabase(options.database, diagnostics) : options.sources,
                      options.database, options.compiler, options.flags, diagnostics);
  std::set<llvm::sys::fs::UniqueID> files;
  const auto isNew = [&](const CompileCommand& command) {
    llvm::sys::fs::UniqueID file{};
    return llvm::sys::fs::getUniqueID(command.file, file) || files.insert(file).second;
  };
  for (CompileCommand& command : commands) {
    isNew(command);
    command.isListed = !isWhole;
  }

  const auto addBodies = [&](std::vector<CompileCommand> more) {
    for (CompileCommand& command : more) {
      command.hasGlue = command.isListed = false;
      if (isNew(command)) commands.push_back(std::move(command));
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
