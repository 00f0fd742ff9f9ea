#include "frontend/flags.hpp"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "frontend/host_system.hpp"
#include "frontend/macros.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

namespace fs = std::filesystem;

// Only flags that change what a source means are kept: many others are GCC's alone, and fatal to Clang.
constexpr auto kFlagsWithValue =
    std::to_array<std::string_view>({"-I", "-D", "-U", "-isystem", "-iquote", "-idirafter", "-include",
                                     "-imacros", "-isysroot", "--sysroot"});
constexpr auto kFlagPrefixes = std::to_array<std::string_view>(
    {"-std=", "--std=", "-pthread", "-march=", "-mavx", "-msse", "-mssse", "-mfma", "-mbmi", "-mf16c",
     "-mpopcnt", "-Wp,-D", "-Wp,-U", "-fpack-struct",
     "-ffp-contract=", "-fconstexpr-depth=", "-fconstexpr-steps=", "-ftemplate-depth=", "-fbracket-depth="});
constexpr auto kLanguageSwitches = std::to_array<std::string_view>(
    {"wrapv", "strict-aliasing", "strict-overflow", "signed-char", "unsigned-char", "short-enums",
     "short-wchar", "char8_t", "rtti", "exceptions", "ms-extensions", "operator-names", "access-control"});

bool changesMeaning(llvm::StringRef flag) {
  const auto startsFlag = [&](std::string_view prefix) { return flag.starts_with(prefix); };
  if (flag == "-include-pch") return false;
  if (std::ranges::any_of(kFlagsWithValue, startsFlag) || std::ranges::any_of(kFlagPrefixes, startsFlag))
    return true;
  return (flag.consume_front("-fno-") || flag.consume_front("-f")) &&
         llvm::is_contained(kLanguageSwitches, flag.str());
}

std::vector<std::string> keepMeaningful(std::vector<std::string> flags) {
  std::erase(flags, "-Xclang");
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (flags[i] == "-ffp-model=strict") kept.emplace_back("-ffp-contract=off");
    if (!changesMeaning(flags[i])) continue;
    kept.push_back(flags[i]);
    if (llvm::is_contained(kFlagsWithValue, flags[i]) && i + 1 < flags.size()) kept.push_back(flags[++i]);
  }
  return kept;
}

OpenMp openMpOf(const std::vector<std::string>& flags) {
  std::map<llvm::StringRef, bool> switches;
  for (llvm::StringRef flag : flags) {
    const bool isOff = flag.consume_front("-fno-");
    if (isOff || flag.consume_front("-f")) switches[flag.split('=').first] = !isOff;
  }
  return switches["openmp"] ? OpenMp::All : switches["openmp-simd"] ? OpenMp::Simd : OpenMp::None;
}

/// inlay_add_kernels compiles a source through its glue, and notes beside that which source it stands for.
std::string sourceBehind(const std::string& listed) {
  const auto source = llvm::MemoryBuffer::getFile(listed + ".source");
  return source ? (*source)->getBuffer().str() : listed;
}

std::vector<clang::tooling::CompileCommand> entriesFor(const clang::tooling::CompilationDatabase& database,
                                                       const std::string& file) {
  if (auto entries = database.getCompileCommands(file); !entries.empty()) return entries;
  std::vector<std::string> listed = database.getAllFiles();
  std::ranges::sort(listed);
  for (const std::string& glue : listed) {
    if (llvm::sys::fs::equivalent(sourceBehind(glue), file)) return database.getCompileCommands(glue);
  }
  return {};
}

/// What makes Clang read a source as the host's compiler does.
struct HostFlags {
  explicit HostFlags(const frontend::HostCompiler& host) : macros(frontend::defineHostMacros(host)) {
    if (macros) obstacle = frontend::unsupportedSystem(host);
    if (macros && !obstacle) system = frontend::systemFlags(host);
  }

  std::optional<std::vector<std::string>> macros;
  std::optional<std::string> obstacle;
  std::vector<std::string> system;
};

std::string databaseIn(const std::string& directory) { return fs::path(directory) / "compile_commands.json"; }

std::unique_ptr<clang::tooling::CompilationDatabase> loadDatabase(const std::string& directory,
                                                                  Diagnostics& diagnostics) {
  std::string why;
  auto database = clang::tooling::JSONCompilationDatabase::loadFromFile(
      databaseIn(directory), why, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (database == nullptr) diagnostics.error({}, "cannot read " + quote(databaseIn(directory)) + ": " + why);
  return database;
}

}  // namespace

std::vector<std::string> expandResponseFiles(const std::vector<std::string>& words,
                                             const std::string& directory, Diagnostics& diagnostics) {
  llvm::SmallVector<const char*> expanded;
  for (const std::string& word : words) expanded.push_back(word.c_str());
  llvm::BumpPtrAllocator allocator;
  llvm::cl::ExpansionContext context(allocator, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error = context.setCurrentDir(directory).expandResponseFiles(expanded)) {
    diagnostics.error({}, llvm::toString(std::move(error)));
  }
  for (const llvm::StringRef word : expanded) {
    // CMake writes that list of modules only just before it compiles the file.
    if (word.starts_with("@") && !word.ends_with(".modmap"))
      diagnostics.error({}, "cannot read the response file " + quote(word.drop_front()));
  }
  return {expanded.begin(), expanded.end()};
}

std::vector<std::string> sourcesInDatabase(const std::string& directory, Diagnostics& diagnostics) {
  const auto database = loadDatabase(directory, diagnostics);
  if (database == nullptr) return {};
  std::set<std::string> sources;
  for (const std::string& listed : database->getAllFiles()) {
    const fs::path source = sourceBehind(listed);
    if (llvm::is_contained({".C", ".CPP", ".cc", ".cpp", ".cxx", ".c++"}, source.extension()) &&
        !source.filename().string().starts_with("cmake_pch.") &&
        llvm::sys::fs::is_regular_file(source.string()))
      sources.insert(source);
  }
  if (sources.empty())
    diagnostics.error({}, quote(databaseIn(directory)) + " lists no C++ source that exists");
  return {sources.begin(), sources.end()};
}

std::vector<CompileCommand> compileCommands(const std::vector<std::string>& files,
                                            const std::string& databaseDirectory, const std::string& compiler,
                                            const std::vector<std::string>& flags, Diagnostics& diagnostics) {
  const auto database = databaseDirectory.empty() ? nullptr : loadDatabase(databaseDirectory, diagnostics);
  if (database == nullptr && !databaseDirectory.empty()) return {};

  std::map<std::string, HostFlags> hosts;  // which most sources share
  std::vector<CompileCommand> commands;
  for (const std::string& file : files) {
    if (!llvm::sys::fs::is_regular_file(file)) {
      diagnostics.error({}, "cannot read the source " + quote(file) +
                                (llvm::sys::fs::is_directory(file) ? ": it is a folder" : ": no such file"));
      continue;
    }
    CompileCommand command{file, fs::current_path(), {}};
    std::string hostCompiler = compiler;
    if (database != nullptr) {
      command.file = fs::absolute(file).lexically_normal();
      const auto entries = entriesFor(*database, command.file);
      if (entries.empty()) {
        diagnostics.error({}, quote(file) + " is not listed in " + quote(databaseIn(databaseDirectory)));
        continue;
      }
      command.directory = entries.front().Directory;
      hostCompiler = entries.front().CommandLine.at(0);
      command.flags = expandResponseFiles(entries.front().CommandLine, command.directory, diagnostics);
    }
    command.flags.insert(command.flags.end(), flags.begin(), flags.end());
    if (llvm::is_contained(command.flags, "-fsingle-precision-constant")) {
      diagnostics.error(
          {},
          "-fsingle-precision-constant changes what " + quote(file) + " means, and inlay cannot follow it",
          "write the suffix f on the constants");
    }
    command.openMp = openMpOf(command.flags);
    command.host = {hostCompiler, command.flags, command.directory};
    command.flags = keepMeaningful(std::move(command.flags));
    if (command.openMp == OpenMp::All)
      command.flags.emplace_back("-D_OPENMP=201511");  // for the toolchain's headers
    const HostFlags& host = hosts.try_emplace(command.host.command(), command.host).first->second;
    if (host.macros) {
      if (host.obstacle) {
        diagnostics.error({}, "the compiler of " + quote(file) + " " + *host.obstacle);
        return {};
      }
      command.flags.insert(command.flags.begin(), host.macros->begin(), host.macros->end());
      llvm::append_range(command.flags, host.system);
    } else {
      diagnostics.error({},
                        "cannot ask the host's compiler for its macros with " + quote(command.host.command()),
                        "without a compile database, name it with --compiler");
    }
    commands.push_back(std::move(command));
  }
  return commands;
}

}  // namespace inlay
