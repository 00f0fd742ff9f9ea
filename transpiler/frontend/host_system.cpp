#include "frontend/host_system.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

#include <filesystem>

#include "support/installation.hpp"

namespace inlay::frontend {
namespace {

namespace fs = std::filesystem;

/// The lines round the folders are in the user's language.
std::vector<fs::path> searchedFolders(const HostCompiler& host) {
  const std::string listing = host.preprocess("", "-Wp,-v", HostCompiler::Stream::Errors).value_or("");
  // These count as the user's own, and Clang adds them itself.
  const std::string usersFolders = llvm::sys::Process::GetEnv("CPATH").value_or("");
  std::vector<fs::path> folders;
  for (llvm::StringRef line : llvm::split(listing, '\n')) {
    if (line.consume_front(" ") && llvm::sys::fs::is_directory(line) &&
        llvm::none_of(llvm::split(usersFolders, ':'),
                      [&](llvm::StringRef own) { return llvm::sys::fs::equivalent(own, line); }))
      folders.push_back(fs::canonical(line.str()));
  }
  return folders;
}

}  // namespace

std::vector<std::string> systemFlags(const HostCompiler& host) {
  // Clang gets no -O, and without one libstdc++ 15 would check each index.
  std::vector<std::string> flags = {"-nostdinc", "-D_GLIBCXX_NO_ASSERTIONS"};
  if (const std::optional<std::string>& target = host.preprocess("", "-dumpmachine"))
    flags.push_back("--target=" + *target);
  const std::string compilers = host.preprocess("", "-print-file-name=include").value_or("");
  for (const fs::path& folder : searchedFolders(host)) {
    if (folder.filename() == "include-fixed") continue;
    const bool isOfLibc = fs::exists(folder / "features.h") || fs::exists(folder / "bits/types.h");
    // Each compiler's <stddef.h> and the like need its own built-ins. The host's still has what Clang lacks,
    // such as omp.h.
    const bool isCompilers = llvm::sys::fs::equivalent(folder.string(), compilers);
    if (isCompilers) flags.push_back("-idirafter" + folder.string());
    flags.insert(flags.end(),
                 {"-Xclang", isOfLibc ? "-internal-externc-isystem" : "-internal-isystem", "-Xclang",
                  isCompilers ? findInstallation().clangResources + "/include" : folder.string()});
  }
  return flags;
}

std::optional<std::string> unsupportedSystem(const HostCompiler& host) {
  const std::string answer = host.preprocess(R"(
#if __SIZEOF_POINTER__ != 8 || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
"builds for a system that is not 64-bit and little-endian, as a GPU is"
#elif __has_include(<__config>)
"uses libc++, but inlay only knows the classes of libstdc++"
#endif)",
                                             "-P")
                                 .value_or("");
  return answer.empty() ? std::nullopt : std::optional(llvm::StringRef(answer).trim('"').str());
}

}  // namespace inlay::frontend
