#include "cli/init.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>
#include <iostream>
#include <sstream>

#include "cli/outputs.hpp"
#include "cli/select_entries.hpp"
#include "cli/starting_bindings.hpp"
#include "emit/glue/glue.hpp"
#include "pipeline.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

/// All of the configuration but its bindings.
struct Draft {
  std::vector<std::string> entryPoints;
  std::map<std::string, std::map<std::string, Addition>> sections;

  [[nodiscard]] std::string text() const {
    std::string yaml = entryPoints.empty() ? "" : "entry_points:\n";
    for (const std::string& name : entryPoints) yaml += "  - " + yamlText(name) + "\n";
    for (const auto& [section, lines] : sections) {
      yaml += section + ":\n";
      for (const auto& [key, addition] : lines) yaml += "  " + addition.line() + "\n";
    }
    return yaml;
  }
};

/// Adds to the draft what the errors ask for, until they ask for no more. Nothing if the sources cannot be
/// read, or lack an entry point that the options name. What else is wrong is for the trial to report.
std::optional<std::string> propose(const Options& options, Project& project, Draft& draft,
                                   Diagnostics& diagnostics) {
  for (;;) {
    const SourceFile file{"--init", draft.text()};
    std::ostringstream log;
    Diagnostics quiet(log);
    std::optional<StartingBindings> bindings;
    // A source that names a private entry point is an error until that is listed.
    std::vector<std::string> unmarked = options.entries;
    bool hasEntry = false;
    config::Config config = config::parse(file, quiet);
    const SourceFile option{"--entry", ""};
    for (config::Text& name : config.entryPoints) name.location = {&option};
    project.use(config, quiet, [&](Program& program, Sources& sources) {
      bindings.reset();
      unmarked = options.entries;
      std::erase_if(unmarked, [&](const std::string& name) { return namesEntry(sources, name); });
      if (!unmarked.empty() && (draft.entryPoints.empty() || quiet.failed())) return;
      if (unmarked.empty()) selectEntries(sources, options.entries, quiet);
      hasEntry = !sources.entryPoints().empty();
      bindings = chooseBindings(program, sources);
    });
    if (!bindings && !unmarked.empty() && draft.entryPoints.empty()) {
      draft.entryPoints = unmarked;
      continue;
    }
    if (!bindings) {
      std::cerr << log.str();
      diagnostics.countError();
      return std::nullopt;
    }
    for (const Addition& remedy : bindings->remedies)
      draft.sections[remedy.section].emplace(remedy.key, remedy);
    if (draft.text() != file.text) continue;
    return bindings->text + file.text +
           (hasEntry ? ""
                     : "# No function is marked INLAY_ENTRY_POINT. Mark one, or name it here.\nentry_points: "
                       "[]\n");
  }
}

struct Obstacles {
  std::string firstError;
  std::string ofGlue;  // as warnings, since the .cu alone would do without
};

/// Starts afresh from the text, as the user's next run will.
Obstacles tryOut(const SourceFile& file, const Draft& draft, const Options& options, Project& project) {
  std::ostringstream log;
  Diagnostics quiet(log);
  std::ostringstream warnings;
  config::Config config = config::parse(file, quiet);
  for (config::Pair& extent : config.extents) {
    if (extent.value.text == Addition::kUnknown) extent.value.text = "1";  // it has a warning of its own
  }
  project.use(config, quiet, [&](Program& program, Sources& sources) {
    if (sources.entryPoints().empty() && !quiet.failed())
      return quiet.error({}, "the sources have no entry point");
    if (draft.entryPoints.empty()) selectEntries(sources, options.entries, quiet);
    const std::optional<Translation> made = translate(program, sources.input(), {options.inlineMode}, quiet);
    warnings.str("");
    if (!made) return;
    Diagnostics ofGlue(warnings);
    ofGlue.useColour(options.coloursErrors);
    ofGlue.printErrorsAsWarnings();
    printGlue({project.sourcesWithGlue()}, made->kernels, made->cuda, made->headers, sources.input(), ofGlue);
  });
  return {quiet.failed() && quiet.firstError().empty() ? "Clang rejects the sources" : quiet.firstError(),
          warnings.str()};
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

void initialise(const Options& options, Project& project, Diagnostics& diagnostics) {
  const std::string path = !options.output.empty()   ? options.output
                           : !options.config.empty() ? options.config
                                                     : "inlay.yaml";
  if (std::error_code ignored;
      path != "-" && std::filesystem::exists(std::filesystem::symlink_status(path, ignored))) {
    return diagnostics.error({}, quote(path) + " exists, and --init overwrites nothing",
                             "name another file with -o, or print the text with '-o -'");
  }
  Draft draft;
  const std::optional<std::string> text = propose(options, project, draft, diagnostics);
  if (!text) return;
  const SourceFile file{path, *text};
  const Obstacles obstacles = tryOut(file, draft, options, project);
  if (path == "-") {
    writeOutputs({{path, file.text}}, {}, diagnostics);
  } else if (const std::error_code error = create(file)) {
    return diagnostics.error({}, "cannot write " + quote(path) + ": " + error.message());
  } else {
    diagnostics.remark({{}, "wrote " + quote(path)});
  }
  for (const auto& [key, extent] : draft.sections["extents"]) {
    if (extent.value == Addition::kUnknown)
      diagnostics.warning({{},
                           "only you know how many elements " + quote(key) +
                               " points to: write that in the place of its TODO"});
  }
  std::cerr << obstacles.ofGlue;
  if (obstacles.firstError.empty()) return;
  diagnostics.warning({{},
                       "this configuration is not yet enough: " + obstacles.firstError,
                       {{{}, "run inlay with it, and without --init, to see the places and what to add"}}});
}

}  // namespace inlay
