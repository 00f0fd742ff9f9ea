#include "cli/init.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>
#include <iostream>
#include <sstream>

#include "cli/outputs.hpp"
#include "cli/select_entries.hpp"
#include "cli/starting_config.hpp"
#include "pipeline.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

/// Nothing if the sources cannot be read. What else is wrong with them is for the trial to report.
std::optional<std::string> propose(const Options& options, const std::vector<CompileCommand>& commands,
                                   Diagnostics& diagnostics) {
  std::ostringstream log;
  Diagnostics quiet(log);
  quiet.useColour(options.coloursErrors);
  Program program;
  const std::unique_ptr<Sources> sources = parseSources(commands, {}, program, quiet);
  if (sources == nullptr) {
    std::cerr << log.str();
    diagnostics.countError();
    return std::nullopt;
  }
  selectEntries(*sources, options.entries, diagnostics);
  return diagnostics.failed() ? std::nullopt : std::optional(startingConfig(program, *sources));
}

/// Starts afresh from the text, as the user's next run will. Returns the first error, if there is one.
std::string tryOut(const SourceFile& file, const Options& options,
                   const std::vector<CompileCommand>& commands) {
  std::ostringstream log;
  Diagnostics quiet(log);
  Program program;
  if (const std::unique_ptr<Sources> sources =
          parseSources(commands, config::parse(file, quiet), program, quiet)) {
    if (sources->entryPoints().empty() && !quiet.failed()) return "the sources have no entry point";
    selectEntries(*sources, options.entries, quiet);
    translate(program, sources->input(), {options.inlineMode}, quiet);
  }
  return quiet.failed() && quiet.firstError().empty() ? "Clang rejects the sources" : quiet.firstError();
}

std::error_code create(const SourceFile& file) {
  std::error_code error;
  llvm::raw_fd_ostream out(file.path, error, llvm::sys::fs::CD_CreateNew);
  if (error) return error;
  out << file.text;
  out.close();
  error = out.error();
  out.clear_error();
  if (std::error_code ignored; error) std::filesystem::remove(file.path, ignored);
  return error;
}

}  // namespace

void initialise(const Options& options, const std::vector<CompileCommand>& commands,
                Diagnostics& diagnostics) {
  const std::string path = !options.output.empty()   ? options.output
                           : !options.config.empty() ? options.config
                                                     : "inlay.yaml";
  if (std::error_code ignored;
      path != "-" && std::filesystem::exists(std::filesystem::symlink_status(path, ignored))) {
    return diagnostics.error({}, quote(path) + " exists, and --init overwrites nothing",
                             "name another file with -o, or print the text with '-o -'");
  }
  const std::optional<std::string> text = propose(options, commands, diagnostics);
  if (!text) return;
  const SourceFile file{path, *text};
  const std::string obstacle = tryOut(file, options, commands);
  if (path == "-") {
    writeOutputs({{path, file.text}}, {}, diagnostics);
  } else if (const std::error_code error = create(file)) {
    return diagnostics.error({}, "cannot write " + quote(path) + ": " + error.message());
  } else {
    diagnostics.remark({{}, "wrote " + quote(path)});
  }
  if (obstacle.empty()) return;
  diagnostics.warning({{},
                       "this configuration is not yet enough: " + obstacle,
                       {{{}, "run inlay with it, and without --init, to see the places and what to add"}}});
}

}  // namespace inlay
