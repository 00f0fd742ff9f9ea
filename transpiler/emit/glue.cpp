#include "emit/glue.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <filesystem>

#include "ast/call_graph.hpp"
#include "ast/layout.hpp"
#include "ast/walk.hpp"
#include "emit/glue_layouts.hpp"
#include "passes/host_shapes.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

std::string textLiteral(std::string_view text) {
  std::string lines = "\"\"";
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    const bool isLast = line.end() == text.data() + text.size();
    lines += "\n    " + stringLiteral(line.str() + (isLast ? "" : "\n"));
  }
  return "{" + lines + ", " + std::to_string(text.size()) + "}";
}

class TablePrinter {
 public:
  TablePrinter(const CudaFile& cuda, GlueNames& names, const Settings& settings)
      : cuda_(cuda), names_(names), layouts_(tables_, names, settings) {}

  std::string text() const { return tables_.text(); }

  void printModule(const std::string& name, const Headers& headers) {
    std::vector<std::string> files;
    files.reserve(headers.files.size());
    for (const Headers::File& file : headers.files)
      files.push_back("{" + stringLiteral(file.relativePath) + ", " + textLiteral(file.text) + "}");
    const std::string parts = join({tables_.list("inlay::glue::Header", files),
                                    tables_.literals(headers.directories), tables_.literals(cuda_.failures)});
    tables_.define("inlay::glue::Module", "module",
                   stringLiteral(name) + ", " + textLiteral(cuda_.text) + ", " + parts);
  }

  void printEntry(const Function& entry, const std::vector<const Kernel*>& kernels) {
    // Every kernel of an entry point lists the same globals, whether it reads them or not.
    std::vector<const Variable*> globals;
    std::vector<std::string> addresses;
    for (const Kernel* kernel : kernels) {
      const auto add = [&](const Variable* global, const std::string& address) {
        if (address.empty() || std::ranges::find(globals, global) != globals.end()) return;
        globals.push_back(global);
        addresses.push_back(address);
      };
      for (const Argument& argument : kernel->arguments) {
        if (argument.source->storage == Storage::Host) add(argument.source, names_.address(*argument.source));
      }
      for (const Variable* global : kernel->assumedConstant) add(global, names_.checkedAddress(*global));
    }
    std::vector<std::string> rows;
    rows.reserve(kernels.size());
    for (const Kernel* kernel : kernels) rows.push_back(kernelRow(*kernel, globals));
    const std::string parts = join({tables_.list("inlay::glue::Kernel", rows),
                                    tables_.list("std::add_pointer_t<const void*()>", addresses)});
    const std::string table = "entry" + std::to_string(entries_++);
    tables_.define("inlay::glue::EntryPoint", table,
                   stringLiteral(entry.displayName) + ", &module, " + parts);
    names_.registerEntry(entry, table);
  }

 private:
  std::string argumentList(const Kernel& kernel, const std::vector<const Variable*>& globals) {
    std::vector<const Variable*> declared(kernel.entry->parameters.begin(), kernel.entry->parameters.end());
    declared.insert(declared.end(), globals.begin(), globals.end());
    std::vector<std::string> rows;
    for (const Variable* source : declared) {
      const auto argument = std::ranges::find(kernel.arguments, source, &Argument::source);
      const bool isKnown = argument != kernel.arguments.end() && argument->transfer != nullptr;
      rows.push_back(
          "{" + stringLiteral(pathName(*kernel.entry, *source)) + ", " +
          (isKnown ? layouts_.ofArgument(*argument, *kernel.entry) : "nullptr") + ", " +
          (isKnown && argument->isReference() ? "true" : "false") +
          (isKnown && argument->uploaded != nullptr ? ", " + stringLiteral(argument->uploaded->name) : "") +
          "}");
    }
    return tables_.list("inlay::glue::Argument", rows);
  }

  std::string kernelRow(const Kernel& kernel, const std::vector<const Variable*>& globals) {
    const CallGraph graph(kernel.functions());
    std::vector<std::string> loops;
    std::ranges::transform(kernel.loops, std::back_inserter(loops), &Function::name);
    std::vector<std::string> supplied;
    for (const Function* function : suppliedIn(graph))
      supplied.push_back("{" +
                         join({stringLiteral(function->displayName), stringLiteral(macroOf(*function)),
                               names_.keyOf(*function)}) +
                         "}");
    const std::vector<Int>& bounds = kernel.function->launchBounds;

    std::string row = "{.symbol = " + stringLiteral(kernel.function->name) +
                      ", .variant = " + stringLiteral(kernel.variant);
    row += ", .arguments = " + argumentList(kernel, globals);
    row += count("resultSize", kernel.result != nullptr ? layoutOf(kernel.result).size : 0);
    // The loops of an entry point with phases may all have turned out to be empty.
    row += flag("parallel", kernel.hasPhases ? !loops.empty() : kernel.isParallel) +
           flag("canFail", graph.canFail());
    if (kernel.result != nullptr) row += ", .result = " + layouts_.contents(kernel.result);
    row += flag("perThread", kernel.isPerThread) + flag("needsGrid", kernel.needsGrid) +
           flag("synchronises", kernel.synchronises);
    row += count("maxThreads", bounds.empty() ? 0 : bounds[0]) +
           count("sharedBytes", sharedBytesOf(graph.deviceVariables()));
    row += ", .loops = " + tables_.literals(loops) +
           count("frameSize", kernel.frame != nullptr ? layoutOf(kernel.frame).size : 0);
    row += ", .supplied = " + tables_.list("inlay::glue::SuppliedFunction", supplied);
    return row + ", .substitutions = " + tables_.literals(kernel.substitutions) +
           count("recursionLimit", kernel.recursionLimit) +
           count("textBegin", cuda_.extents.at(&kernel).first) +
           count("textEnd", cuda_.extents.at(&kernel).second) + "}";
  }

  const CudaFile& cuda_;
  GlueNames& names_;
  GlueTables tables_;
  LayoutPrinter layouts_;
  std::size_t entries_ = 0;
};

}  // namespace

std::vector<std::string> printGlue(const GlueRequest& request, const Kernels& kernels, const CudaFile& cuda,
                                   const Headers& headers, Sources& sources, Diagnostics& diagnostics) {
  const std::string space = "inlay_glue_" + llvm::utohexstr(llvm::xxh3_64bits(request.identity), true);
  GlueNames names(sources, request.sourceFiles.size(), space, diagnostics);
  TablePrinter tables(cuda, names, sources.settings());
  if (!kernels.empty()) tables.printModule(request.moduleName, headers);
  for (const Function* entry : sources.entryPoints()) {
    std::vector<const Kernel*> own;
    for (const Kernel& kernel : kernels) {
      if (kernel.entry == entry) own.push_back(&kernel);
    }
    tables.printEntry(*entry, own);
  }

  const std::vector<std::vector<std::string>> bodiless = sources.bodilessIntrinsics();
  std::vector<std::string> files;
  for (std::size_t i = 0; i < request.sourceFiles.size(); ++i) {
    const std::string path = std::filesystem::absolute(request.sourceFiles[i]);
    if (path.find_first_of("\"\n") != std::string::npos)
      diagnostics.error({}, "no #include can name " + quote(path) + "; rename it");
    std::string& text =
        files.emplace_back("// Generated by inlay. Do not edit.\n" +
                           sources.rewrittenSource(i).value_or("#include \"" + path + "\"\n") +
                           "\n#include <inlay/glue_names.hpp>\n\n");
    // The user's warnings are about the user's code.
    for (const char* warning : {"-Wpragmas", "-Wunknown-warning-option", "-Woverlength-strings", "-Wshadow",
                                "-Wuseless-cast", "-Wmissing-field-initializers", "-Wdeprecated-declarations",
                                "-Wunused-const-variable", "-Wglobal-constructors"}) {
      text += std::string("#pragma GCC diagnostic ignored \"") + warning + "\"\n";
    }
    text += "\n" + join(bodiless.at(i), "\n") + "\n" + names.definitions(i);
    if (i == 0) text += "\nnamespace " + space + " {\n" + tables.text() + "}\n";
  }
  return files;
}

}  // namespace inlay
