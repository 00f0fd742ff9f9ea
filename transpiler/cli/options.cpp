#include "cli/options.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "config/config.hpp"
#include "support/installation.hpp"

namespace inlay {
namespace {

constexpr int kWrongUsage = 2;

constexpr const char* kFooter = R"(Compiler flags follow --.

Examples:
  inlay main.cpp --list                                  what can be bound
  inlay main.cpp --init                                  write a first inlay.yaml
  inlay main.cpp -c inlay.yaml                           print the .cu
  inlay a.cpp b.cpp -c inlay.yaml -o k.cu -- -Iinclude   write it
  inlay a.cpp b.cpp -c inlay.yaml -o k.cu --check        fail if it is stale
  inlay main.cpp -p build --bind Shape=Sphere            try another class
  inlay -p build --list                                  look through a whole project
  inlay main.cpp -c inlay.yaml --entry render --explain  say how one kernel came about

Exit status: 0 done; 1 the input is at fault, or --check found a stale file; 2 wrong usage.)";

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool wantsColour(const std::string& when, int descriptor) {
  if (when != "auto") return when == "always";
  return isatty(descriptor) != 0 && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
}

void addReviewOptions(CLI::App& app, Options& options) {
  const std::string group = "Reviewing";
  const auto add = [&](const std::string& name, Action action, const std::string& help) {
    return app.add_flag_callback(name, [&options, action] { options.action = action; }, help)->group(group);
  };
  add("--list", Action::List, "Show the entry points, interfaces and implementations");
  add("--init", Action::Init, "Write a starting inlay.yaml, or the file that -c or -o names");
  add("--check", Action::Check, "Write nothing; fail with a diff if the file that -o names is stale");
  app.add_flag("--explain", options.explains, "Print each kernel's calls, bindings and uploads")
      ->group(group);
  app.add_flag("--line-directives", options.mapsLines,
               "Map the .cu to the sources, for debuggers and profilers")
      ->group(group);
}

/// Beside the runtime's cache.
std::string defaultIndex() {
  if (!environment("INLAY_CACHE_DIR").empty()) return std::string(environment("INLAY_CACHE_DIR")) + "/index";
  llvm::SmallString<128> folder;
  return llvm::sys::path::cache_directory(folder) ? folder.str().str() + "/inlay/index" : "/nonexistent";
}

void addProjectOptions(CLI::App& app, Options& options) {
  constexpr unsigned kMostJobs = 8;  // each may take hundreds of megabytes
  options.jobs = std::min(llvm::hardware_concurrency().compute_thread_count(), kMostJobs);
  options.index = defaultIndex();
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return app.add_option(name, value, help)
        ->type_name(type)
        ->allow_extra_args(false)
        ->group("Large projects");
  };
  add("--bodies-from", options.libraryDatabases, "DIR",
      "Read bodies from the sources in DIR/compile_commands.json");
  add("--library", options.libraries, "FILE", "Read bodies from the 'SOURCE... -- flags' in FILE");
  add("--index", options.index, "DIR", "Where to note what each source holds; by default in inlay's cache");
  add("-j,--jobs", options.jobs, "N", "Parse so many sources at once")
      ->check(CLI::Range(1, 1024).description(""));
}

void requireFit(const CLI::App& app, const Options& options) {
  const auto refuseWith = [&](const std::string& name, const std::vector<std::string>& others) {
    for (const std::string& other : others) {
      if (app.count(name) != 0 && app.count(other) != 0) throw CLI::ExcludesError(name, other);
    }
  };
  if (options.sources.empty() && options.database.empty()) throw CLI::RequiredError("SOURCE or -p");
  refuseWith("--list", {"--init", "--check", "--explain", "--glue", "--headers", "--depfile", "-o"});
  refuseWith("--init", {"--check", "--explain", "--glue", "--headers", "--depfile", "--bind"});
  if (options.action == Action::Init && !options.config.empty() && !options.output.empty())
    throw CLI::ValidationError("--init", "name the file to write with either -c or -o");
  if (options.action == Action::Check && (options.output.empty() || options.output == "-"))
    throw CLI::ValidationError("--check", "name the committed .cu with -o");
  if (!options.glue.empty() && options.glue.size() != options.sources.size())
    throw CLI::ValidationError("--glue", "give it once for each source");
}

}  // namespace

std::variant<Options, int> parseOptions(std::vector<std::string> words) {
  Options options;
  if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
    options.flags.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }

  CLI::App app("Turns C++ with virtual interfaces into a standalone CUDA file.", "inlay");
  app.footer(kFooter);
  app.set_version_flag("--version", "inlay " + findInstallation().version);
  const auto repeatable = [](CLI::Option* option) { return option->allow_extra_args(false); };
  const auto isBinding = [](const std::string& text) {
    return config::parseBinding({"", text}) ? "" : "expected KEY=TYPE, not '" + text + "'";
  };
  std::string mode = "bound";
  std::string colour = "auto";
  app.add_option("SOURCE", options.sources,
                 "C++ files, which are linked into one program; by default all that -p lists")
      ->type_name("");
  app.add_option("-c,--config", options.config, "The configuration")->type_name("FILE");
  repeatable(app.add_option("--bind", options.bindings, "A binding that wins over the configuration's"))
      ->type_name("KEY=TYPE")
      ->check(isBinding);
  repeatable(app.add_option("--entry", options.entries, "Make kernels only for this entry point; repeatable"))
      ->type_name("NAME");
  app.add_option("-o", options.output, "The .cu; standard output by default")->type_name("FILE");
  app.add_option("-p", options.database, "Take flags from DIR/compile_commands.json")->type_name("DIR");
  app.add_option("--compiler", options.compiler, "The host's compiler, without -p; c++ by default")
      ->type_name("PROGRAM");
  app.add_option("--inline", mode, "Inline calls through interfaces and callables, all calls, or none")
      ->type_name("MODE")
      ->check(CLI::IsMember({"bound", "all", "none"}));
  repeatable(app.add_option("--glue", options.glue,
                            "Host code to compile in a source's place; once for each source"))
      ->type_name("FILE");
  app.add_flag("--specialize", options.specializes, "Put into the glue what inlay::specialize needs")
      ->needs("--glue");
  app.add_option("--headers", options.headerList, "The intrinsic headers, to precompile")->type_name("FILE");
  app.add_option("--depfile", options.depfile, "List the files that were read, for Make or Ninja")
      ->type_name("FILE")
      ->needs("-o");
  addProjectOptions(app, options);
  static const std::map<std::string, Stage> kStages = {{"bind", Stage::Check},
                                                       {"lower", Stage::Lower},
                                                       {"inline", Stage::Inline},
                                                       {"prune", Stage::Simplify},
                                                       {"split", Stage::Schedule}};
  app.add_option_function<std::string>(
         "--dump", [&](const std::string& name) { options.dumpAfter = kStages.at(name); },
         "Print the tree after this pass to standard error")
      ->type_name("PASS")
      ->check(CLI::IsMember(kStages));
  app.add_option("--color", colour, "Colour messages; auto does on a terminal, unless NO_COLOR is set")
      ->type_name("WHEN")
      ->check(CLI::IsMember({"auto", "always", "never"}));
  addReviewOptions(app, options);
  try {
    std::ranges::reverse(words);
    app.parse(words);
    requireFit(app, options);
  } catch (const CLI::ParseError& error) {
    if (dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr) std::cerr << "Compiler flags follow --.\n";
    return app.exit(error) == 0 ? 0 : kWrongUsage;
  }
  options.inlineMode = mode == "all"    ? InlineMode::All
                       : mode == "none" ? InlineMode::None
                                        : InlineMode::Bound;
  options.coloursOutput = wantsColour(colour, STDOUT_FILENO);
  options.coloursErrors = wantsColour(colour, STDERR_FILENO);
  return options;
}

}  // namespace inlay
