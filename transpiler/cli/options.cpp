#include "cli/options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "config/config.hpp"
#include "support/installation.hpp"

namespace inlay {
namespace {

constexpr int kWrongUsage = 2;

}  // namespace

std::variant<Options, int> parseOptions(std::vector<std::string> words) {
  Options options;
  if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
    options.flags.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }

  CLI::App app("Turns C++ with virtual interfaces into a standalone CUDA file.", "inlay");
  app.footer(
      "Compiler flags follow --.\n\nExample:\n  inlay main.cpp loss.cpp -c inlay.yaml -o kernels.cu -- "
      "-Iinclude");
  app.set_version_flag("--version", "inlay " + findInstallation().version);
  const auto repeatable = [](CLI::Option* option) { return option->allow_extra_args(false); };
  const auto isBinding = [](const std::string& text) {
    return config::parseBinding({"", text}) ? "" : "expected KEY=TYPE, not '" + text + "'";
  };
  std::string mode = "bound";
  app.add_option("SOURCE", options.sources, "C++ files, which are linked into one program")
      ->required()
      ->type_name("");
  app.add_option("-c,--config", options.config, "The configuration")->type_name("FILE");
  repeatable(app.add_option("--bind", options.bindings, "A binding that wins over the configuration's"))
      ->type_name("KEY=TYPE")
      ->check(isBinding);
  app.add_option("-o", options.output, "The .cu; standard output by default")->type_name("FILE");
  app.add_option("-p", options.database, "Take flags from DIR/compile_commands.json")->type_name("DIR");
  app.add_option("--inline", mode, "Inline calls through interfaces and callables, all calls, or none")
      ->type_name("")
      ->check(CLI::IsMember({"bound", "all", "none"}));
  repeatable(app.add_option("--glue", options.glue,
                            "Host code to compile in a source's place; once for each source"))
      ->type_name("FILE");
  app.add_option("--headers", options.headerList, "The intrinsic headers, to precompile")->type_name("FILE");
  app.add_option("--depfile", options.depfile, "List the files that were read, for Make or Ninja")
      ->type_name("FILE")
      ->needs("-o");
  repeatable(
      app.add_option("--library", options.libraries, "Read bodies from the 'SOURCE... -- flags' in FILE"))
      ->type_name("FILE");
  app.add_option("--dump", options.dumpAfter, "Print the tree after this pass to standard error")
      ->type_name("")
      ->check(CLI::IsMember({"bind", "lower", "inline", "prune", "split"}));
  try {
    std::ranges::reverse(words);
    app.parse(words);
    if (!options.glue.empty() && options.glue.size() != options.sources.size())
      throw CLI::ValidationError("--glue", "give it once for each source");
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongUsage;
  }
  options.inlineMode = mode == "all"    ? InlineMode::All
                       : mode == "none" ? InlineMode::None
                                        : InlineMode::Bound;
  return options;
}

}  // namespace inlay
