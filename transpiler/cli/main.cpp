#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <filesystem>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/format.hpp"
#include "cli/init.hpp"
#include "cli/outputs.hpp"
#include "cli/select_entries.hpp"
#include "emit/glue/glue.hpp"
#include "emit/glue/header_list.hpp"
#include "frontend/flags.hpp"
#include "ir/dump.hpp"
#include "pipeline.hpp"
#include "review/check.hpp"
#include "review/explanation.hpp"
#include "review/listing.hpp"
#include "support/installation.hpp"
#include "support/limits.hpp"
#include "support/stack.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

constexpr int kInputAtFault = 1;
constexpr int kInternalError = 70;

config::Config readConfig(const Options& options, Program& program, Diagnostics& diagnostics) {
  config::Config config;
  if (!options.config.empty()) {
    if (const auto text = llvm::MemoryBuffer::getFile(options.config)) {
      config =
          config::parse(*program.add(SourceFile{options.config, (*text)->getBuffer().str()}), diagnostics);
    } else {
      diagnostics.error({}, "cannot read " + quote(options.config) + ": " + text.getError().message());
      config.isUnreadable = true;
    }
  }
  for (const std::string& binding : options.bindings)
    config.overrides.push_back(*config::parseBinding(*program.add(SourceFile{"--bind=" + binding, binding})));
  return config;
}

/// The outputs that depend on the kernels. With --check, the last is the .cu.
std::vector<Output> translateSources(const Options& options, const Project& project, Program& program,
                                     Sources& sources, std::vector<std::string>& headers,
                                     Diagnostics& diagnostics) {
  if (sources.entryPoints().empty() && !diagnostics.failed()) {
    diagnostics.error({}, "the sources have no entry point",
                      "mark a function INLAY_ENTRY_POINT, or list it under 'entry_points'; a template must "
                      "also be launched or listed with its arguments");
  }
  std::optional<Explanation> explanation;
  InlineDecisions decisions;
  const auto afterStage = [&](Stage stage, Kernels& kernels) {
    sources.requireAll();
    if (stage == Stage::Check && options.explains) explanation.emplace(kernels, sources.settings());
    if (stage != options.dumpAfter) return;
    const CallGraph graph(kernels);
    for (const Function* function : graph.functions()) std::cerr << dump(*function) << '\n';
  };
  const PrintOptions printing{findInstallation().version, project.linkedSources(), options.mapsLines,
                              formatCuda};
  const std::optional<Translation> translation =
      translate(program, sources.input(),
                {options.inlineMode, printing, afterStage, options.explains ? &decisions : nullptr,
                 options.specializes},
                diagnostics);
  if (!translation) return {};

  std::vector<Output> outputs;
  if (options.explains) outputs.push_back({"", explanation->text(translation->kernels, decisions)});
  if (!options.explains || !options.output.empty())
    outputs.push_back({options.output, translation->cuda.text});
  if (options.action == Action::Check) return outputs;
  if (!options.glue.empty()) {
    const std::string name =
        std::filesystem::path(options.output.empty() ? "kernels.cu" : options.output).filename();
    const std::vector<std::string> texts =
        printGlue({options.sources, name, std::filesystem::absolute(options.glue[0])}, translation->kernels,
                  translation->cuda, translation->headers, sources.input(), diagnostics);
    for (std::size_t i = 0; i < texts.size(); ++i) outputs.push_back({options.glue[i], texts[i], true});
  }
  if (!options.headerList.empty())
    outputs.push_back(
        {options.headerList, headerListText(translation->headers, translation->kernels, options.mapsLines)});
  for (const Headers::File& header : translation->headers.files) headers.push_back(header.path);
  return outputs;
}

void transpile(const Options& options, Project& project, const config::Config& config,
               Diagnostics& diagnostics) {
  std::vector<Output> outputs;
  std::vector<std::string> inputs;
  project.use(config, diagnostics, [&](Program& program, Sources& sources) {
    selectEntries(sources, options.entries, diagnostics);
    outputs = translateSources(options, project, program, sources, inputs, diagnostics);
  });
  if (diagnostics.failed()) return;
  if (options.action == Action::Check) {
    writeOutputs({outputs.begin(), outputs.end() - 1}, {}, diagnostics);
    return checkCurrent(options.output, outputs.back().text, options.coloursOutput, diagnostics);
  }
  llvm::append_range(inputs, project.filesRead());
  if (!options.config.empty()) inputs.push_back(options.config);
  if (!options.database.empty()) inputs.push_back(options.database + "/compile_commands.json");
  for (const std::string& database : options.libraryDatabases)
    inputs.push_back(database + "/compile_commands.json");
  if (!options.depfile.empty()) outputs.push_back({options.depfile, depfileText(options.output, inputs)});
  writeOutputs(outputs, inputs, diagnostics);
}

void list(const Options& options, Project& project, const config::Config& config, Diagnostics& diagnostics) {
  std::optional<Listing> listing;
  project.use(config, diagnostics, [&](Program& /*program*/, Sources& sources) {
    selectEntries(sources, options.entries, diagnostics);
    listing.emplace(sources);
  });
  if (diagnostics.failed()) return;
  project.visitOtherClasses([&](std::size_t position, Sources& sources) { listing->add(position, sources); });
  writeOutputs({{"", listing->text()}}, {}, diagnostics);
}

void act(const Options& options, Diagnostics& diagnostics) {
  Project project(commandsFor(options, diagnostics), options.index, options.jobs);
  const bool hasAllSources = !diagnostics.failed();
  if (options.action == Action::Init)
    return hasAllSources ? initialise(options, project, diagnostics) : void();
  Program files;
  diagnostics.nameConfig(options.config);
  const config::Config config = readConfig(options, files, diagnostics);
  if (!hasAllSources || config.isUnreadable) return;
  (options.action == Action::List ? list : transpile)(options, project, config, diagnostics);
}

int run(const std::vector<std::string>& words) {
  Diagnostics diagnostics(std::cerr);
  try {
    const std::variant<Options, int> parsed = parseOptions(expandResponseFiles(words, ".", diagnostics));
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    diagnostics.useColour(std::get<Options>(parsed).coloursErrors);
    if (!diagnostics.failed()) act(std::get<Options>(parsed), diagnostics);
    return diagnostics.failed() ? kInputAtFault : 0;
  } catch (const LimitError& error) {
    diagnostics.error(error.diagnostic);
    return kInputAtFault;
  } catch (const std::exception& error) {
    std::cerr << "inlay: internal error: " << error.what()
              << "\nnote: this is a bug in inlay, not in the sources\n";
    return kInternalError;
  }
}

}  // namespace
}  // namespace inlay

int main(int argc, char** argv) {
  int status = 0;
  inlay::runOnLargeStack([&] { status = inlay::run({argv + 1, argv + argc}); });
  return status;
}
