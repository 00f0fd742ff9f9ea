#include "cpu/compiler.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <fstream>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "compile/cache.hpp"
#include "compile/source_tree.hpp"
#include "compile/warnings.hpp"
#include "device.hpp"
#include "kernel_table.hpp"
#include "system.hpp"

namespace inlay::runtime::cpu {
namespace {

namespace fs = std::filesystem;

constexpr std::array kOptions = {
    "-std=c++17", "-O3", "-march=native", "-shared", "-fPIC", "-fvisibility=hidden",
    // The device has none of these, and loops vectorise without them. No value changes.
    "-fno-exceptions", "-fno-math-errno", "-fno-trapping-math",
    // Loops over many arrays vectorise too. The checks run once for each thread's range. `ivdep` would drop
    // them, but GCC then lets the lanes share an array that is local to the iteration.
    "--param=vect-max-version-for-alias-checks=64",
    "-fopenmp-simd",  // for INLAY_FOR_IN_STEP; it needs no library
    // GCC 12 miscompiles a tail call of a function to itself that passes one parameter both by value and by
    // reference.
    "-fno-optimize-sibling-calls",
    // Each function's frame, from which the threads' stacks are sized.
    "-fstack-usage",
    // No function is called from code that another compiler made.
    "-Wno-psabi",
    // A function that the .cu lacks must not be taken from the host program.
    "-Wl,-z,defs"};

// watch.h takes the place of the sanitizers' libraries.
constexpr std::array kWatchedOptions = {"-O1",
                                        "-fsanitize=kernel-address,signed-integer-overflow,alignment",
                                        "-fno-sanitize-undefined-trap-on-error",
                                        "-nodefaultlibs",
                                        "-lstdc++",
                                        "-lm",
                                        "-lc",
                                        "-lgcc_s"};
constexpr std::array kWatchedByClang = {"-mllvm",
                                        "-asan-instrumentation-with-call-threshold=0",
                                        "-mllvm",
                                        "-asan-stack=0",
                                        "-mllvm",
                                        "-asan-globals=0",
                                        "-fno-sanitize-link-runtime"};

/// Without Clang's word on the options that are only GCC's.
std::string aboutTheCode(const std::string& log) {
  std::string kept;
  for (const std::string_view line : linesOf(log)) {
    if (!line.empty() && !line.ends_with("[-Wunused-command-line-argument]")) kept.append(line) += '\n';
  }
  return kept;
}

bool isClang(const fs::path& compiler) {
  const TemporaryDirectory work;
  return runProgram(std::vector<std::string>{compiler, "-dM", "-E", "-xc++", "/dev/null"},
                    work.path() / "macros") &&
         readFile(work.path() / "macros").find("__clang__") != std::string::npos;
}

fs::path findCompiler() {
  if (const std::string chosen = environment("INLAY_CXX"); !chosen.empty()) {
    fs::path path = findProgram(chosen);
    if (path.empty()) throw Error("INLAY_CXX is '" + chosen + "', which is not a program");
    return path;
  }
  for (const char* name : {INLAY_HOST_COMPILER, "c++"}) {
    if (fs::path path = findProgram(name); !path.empty()) return path;
  }
  throw Error("the CPU device needs a C++ compiler; install g++ or clang++, or name one in INLAY_CXX");
}

/// What -march=native means here: the lines that describe the first processor, on x86 or Arm.
std::string describeProcessor() {
  constexpr std::array kFields = {"vendor_id", "cpu family", "model", "flags", "Features", "CPU "};
  std::ifstream file("/proc/cpuinfo");
  if (!file) throw Error("the CPU device cannot read /proc/cpuinfo");
  std::string description;
  for (std::string line; std::getline(file, line) && !line.empty();) {
    if (std::ranges::any_of(kFields, [&](const char* field) { return line.starts_with(field); }))
      description += line;
  }
  return description;
}

/// The template arguments of the kernel's inlay_sizes.
std::string listSizes(const glue::Kernel& kernel, std::size_t loop) {
  std::string text;
  for (const std::size_t size : parameterSizes(kernel, loop))
    text += (text.empty() ? "" : ", ") + std::to_string(size);
  return text;
}

/// The names in declarations like `extern __shared__ float name[];`. A false find does no harm.
std::set<std::string> dynamicSharedNames(std::string_view text) {
  constexpr std::string_view kKeyword = "__shared__";
  const auto isInName = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::set<std::string> names;
  for (std::size_t at = text.find(kKeyword); at != std::string_view::npos; at = text.find(kKeyword, at + 1)) {
    std::string_view head = text.substr(at, text.find_first_of("[;\n", at) - at);
    if (!text.substr(at + head.size()).starts_with("[]")) continue;
    head = head.substr(0, head.find_last_not_of(" \t") + 1);
    names.emplace(std::ranges::find_if_not(head.rbegin(), head.rend(), isInName).base(), head.end());
  }
  names.erase("");
  names.erase("inlay_shared");
  return names;
}

/// What follows the .cu: the exports, and other names for dynamic shared memory.
std::string epilogueFor(const glue::Module& module, std::span<const glue::Kernel* const> kernels) {
  std::set<std::string> lines;  // kernels may share constants and loops
  for (const glue::Kernel* kernel : kernels) {
    if (module.standaloneKernel != nullptr && std::string_view(kernel->symbol) == module.standaloneKernel) {
      // Its parameters are learnt from this compilation, and its name may have commas.
      lines.insert("constexpr auto inlay_kernel = &" + std::string(kernel->symbol) + ";\nINLAY_RUNNER(" +
                   exportedName(kernel->symbol) + ", inlay_kernel, decltype(inlay_sizes_of(inlay_kernel)))");
      continue;
    }
    for (std::size_t loop = 0; const char* symbol : symbolsOf(*kernel)) {
      lines.insert("INLAY_RUNNER(" + exportedName(symbol) + ", " + symbol + ", inlay_sizes<" +
                   listSizes(*kernel, loop++) + ">)");
    }
    for (const auto [symbol, size] : constantsOf(*kernel)) {
      lines.insert("INLAY_LOCATOR(" + exportedName(symbol) + ", " + symbol + ")");
      lines.insert("INLAY_HOLDS(" + std::string(symbol) + ", " + std::to_string(size) + ")");
    }
  }
  const auto addAliases = [&](std::string_view text) {
    for (const std::string& name : dynamicSharedNames(text))
      lines.insert("INLAY_SHARED_ALIAS(" + name + ", " + std::to_string(name.size()) + ")");
  };
  if (module.standaloneKernel != nullptr) addAliases(module.text);  // generated code has only inlay_shared
  for (const glue::Header& header : module.headers) addAliases(header.text);

  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

/// Adds up the reports of -fstack-usage, whose lines are "function, tab, bytes, tab, kind".
std::size_t frameBytesIn(const fs::path& directory) {
  constexpr std::size_t kUnreported = 64;  // the return address, and realignment
  std::size_t total = 0;
  for (const fs::path& file : fs::directory_iterator(directory)) {
    if (file.extension() != ".su") continue;
    const std::string report = readFile(file);
    for (std::string_view line : linesOf(report)) {
      line = line.substr(0, line.rfind('\t'));
      total += numberAt(line.substr(line.rfind('\t') + 1)) + kUnreported;
    }
  }
  return total;
}

std::string explainLinkError(std::string_view log, std::string_view epilogue) {
  const auto has = [](std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
  };
  if (!has(log, "undefined") || !has(epilogue, "INLAY_SHARED_ALIAS")) return "";
  return "note: on the CPU device, an 'extern __shared__' array must be declared outside any namespace\n";
}

/// GCC 12 counts some terms twice if it vectorises a loop like `sum = sum + p[i].y + p[i].x` (its bug
/// 110381).
bool mayMiscount(const std::string& vectoriserNotes) {
  constexpr std::array kSigns = {"detected reduction chain", "fold-left", "vectorizing stmts using SLP"};
  std::map<std::string_view, std::set<const char*>> signsByLoop;
  for (const std::string_view line : linesOf(vectoriserNotes)) {
    for (const char* sign : kSigns) {
      if (line.find(sign) != std::string_view::npos)
        signsByLoop[line.substr(0, line.find(" note:"))].insert(sign);
    }
  }
  return std::ranges::any_of(signsByLoop,
                             [&](const auto& loop) { return loop.second.size() == kSigns.size(); });
}

/// Returns the warnings, a zero byte, Compiled::frameBytes, a newline and the library.
std::string runCompiler(std::vector<std::string> command, const glue::Module& module,
                        const std::string& epilogue) {
  const SourceTree sources(module);
  const TemporaryDirectory work;
  const fs::path preludeFile = work.path() / "inlay_prelude.h";
  const fs::path epilogueFile = work.path() / "inlay_epilogue.cpp";
  const fs::path library = work.path() / "kernels.so";
  const fs::path logFile = work.path() / "log";
  writeFile(preludeFile, prelude());
  writeFile(epilogueFile, epilogue);

  command.insert(command.end(),
                 {"-include", preludeFile, "-include", sources.mainFile(), epilogueFile, "-o", library});
  command.insert(command.end(), sources.includeOptions().begin(), sources.includeOptions().end());
  if (module.isWatched) command.insert(command.end(), kWatchedOptions.begin(), kWatchedOptions.end());
  const fs::path notesFile = work.path() / "notes";
  writeFile(notesFile, "");
  if (!isClang(command.front())) {
    command.push_back("-fdump-tree-vect-details=" + notesFile.string());
  } else if (module.isWatched) {
    command.insert(command.end(), kWatchedByClang.begin(), kWatchedByClang.end());
  }
  bool hasSucceeded = runProgram(command, logFile);
  if (hasSucceeded && mayMiscount(readFile(notesFile))) {
    command.emplace_back("-fno-tree-loop-vectorize");
    hasSucceeded = runProgram(command, logFile);
  }
  const std::string log = without(sources.tidy(aboutTheCode(readFile(logFile))), (work.path() / "").string());
  if (!hasSucceeded) {
    throw CompileError(command.front() + " cannot compile " + module.name + " for the CPU device:\n" + log +
                       explainLinkError(log, epilogue));
  }
  return log + '\0' + std::to_string(frameBytesIn(work.path())) + '\n' + readFile(library);
}

}  // namespace

std::string exportedName(const char* symbol) {
  std::string name = std::string("inlay_export_") + symbol;
  // Only a standalone kernel's name has such characters, and a module has one at most.
  std::ranges::replace_if(name, [](unsigned char c) { return std::ispunct(c) != 0 || c == ' '; }, '_');
  return name;
}

Compiled compile(const glue::Module& module, std::span<const glue::Kernel* const> kernels) {
  std::vector<std::string> command = {findCompiler()};
  command.insert(command.end(), kOptions.begin(), kOptions.end());
  if (module.keepsProducts) command.insert(command.end(), {"-ffp-contract=off", "-DINLAY_KEEPS_PRODUCTS"});
  if (module.mayAlias) command.emplace_back("-fno-strict-aliasing");
  if (module.isSpecialised) command.emplace_back("-DINLAY_SPECIALISED");
  if (module.isWatched) command.emplace_back("-DINLAY_WATCHED");
  if (module.standaloneKernel != nullptr) command.emplace_back("-DINLAY_STANDALONE");
  const std::string epilogue = epilogueFor(module, kernels);

  std::vector<std::string> toolchain = command;
  toolchain.insert(toolchain.end(),
                   {fileIdentity(command.front()), describeProcessor(), std::string(prelude()), epilogue});
  const std::string entry = afterWarnings(
      module, compileCached(module, toolchain, [&] { return runCompiler(command, module, epilogue); }));
  return {.library = entry.substr(entry.find('\n') + 1), .frameBytes = numberAt(entry)};
}

}  // namespace inlay::runtime::cpu
