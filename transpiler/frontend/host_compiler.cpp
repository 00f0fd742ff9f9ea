#include "frontend/host_compiler.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>

namespace inlay::frontend {
namespace {

bool changesAnswers(llvm::StringRef flag) {
  constexpr llvm::StringLiteral kSwitches =
      "fast-math finite-math-only math-errno inline exceptions rtti char8_t coroutines concepts modules-ts "
      "associative-math reciprocal-math signed-zeros trapping-math unsafe-math-optimizations "
      "sized-deallocation aligned-new threadsafe-statics implicit-constexpr";
  for (const char* prefix : {"-O", "-std=", "--std=", "-march=", "-mfma", "-mavx", "-fopenmp", "-fno-openmp",
                             "-fsanitize=", "--target=", "-stdlib=", "-nostdinc", "-m32", "-mx32"}) {
    if (flag.starts_with(prefix)) return true;
  }
  return (flag.consume_front("-fno-") || flag.consume_front("-f")) &&
         llvm::is_contained(llvm::split(kSwitches, ' '), flag);
}

}  // namespace

HostCompiler::HostCompiler(const std::string& program, const std::vector<std::string>& flags,
                           const std::string& directory) {
  const auto absolute = [&](llvm::StringRef path) {
    return (std::filesystem::path(directory) / path.str()).string();
  };
  words_ = {llvm::StringRef(program).contains('/') ? absolute(program) : program, "-E", "-xc++",
            "-std=c++20"};
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const auto [name, value] = llvm::StringRef(flags[i]).split('=');
    if (!value.empty() && llvm::is_contained({"--sysroot", "--gcc-toolchain", "--gcc-install-dir"}, name)) {
      words_.push_back(name.str() + "=" + absolute(value));
    } else if (changesAnswers(flags[i])) {
      words_.push_back(flags[i]);
    } else if (llvm::is_contained({"-target", "--sysroot", "-isysroot"}, flags[i]) && i + 1 < flags.size()) {
      words_.insert(words_.end(), {flags[i], flags[i] == "-target" ? flags[i + 1] : absolute(flags[i + 1])});
    }
  }
}

std::string HostCompiler::command() const { return llvm::join(words_, " "); }

const std::optional<std::string>& HostCompiler::preprocess(const std::string& text, const char* option,
                                                           Stream stream) const {
  static std::map<std::string, std::optional<std::string>> answers;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const auto [answer, isNew] = answers.try_emplace(command() + option + text);
  if (!isNew) return answer->second;
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(program());
  llvm::SmallString<64> input;
  llvm::SmallString<64> output;
  if (!path || llvm::sys::fs::createTemporaryFile("inlay-question", "h", input) ||
      llvm::sys::fs::createTemporaryFile("inlay-answer", "h", output))
    return answer->second;
  const llvm::FileRemover inputRemover(input);
  const llvm::FileRemover outputRemover(output);
  std::ofstream(input.c_str()) << text << '\n';
  std::vector<llvm::StringRef> words(words_.begin(), words_.end());
  words.insert(words.end(), {option, input});
  std::array<std::optional<llvm::StringRef>, 3> files = {std::nullopt, output.str(), std::nullopt};
  if (stream == Stream::Errors) files = {std::nullopt, "", output.str()};
  if (llvm::sys::ExecuteAndWait(*path, words, {}, files) != 0) return answer->second;
  if (const auto printed = llvm::MemoryBuffer::getFile(output))
    answer->second = (*printed)->getBuffer().trim();
  return answer->second;
}

}  // namespace inlay::frontend
