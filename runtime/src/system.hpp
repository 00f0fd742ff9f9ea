// The environment, files and child processes. Failures are Errors.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace inlay::runtime {

/// Empty if the variable is not set.
std::string environment(const char* name);

/// `text` less every occurrence of `part`.
std::string without(std::string text, std::string_view part);

/// Without their newlines. The last is what follows the last newline, so there is always one.
std::vector<std::string_view> linesOf(std::string_view text);

/// The number that `text` starts with, or 0.
std::size_t numberAt(std::string_view text);

std::string readFile(const std::filesystem::path& path);

/// Also creates the directories above the file.
void writeFile(const std::filesystem::path& path, std::string_view contents);

/// Text that changes when the file is replaced, which tells versions of a compiler apart without running it.
std::string fileIdentity(const std::filesystem::path& path);

/// A new directory that only this user can enter. It is removed with all that it holds.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Where execvp would find `name`, or empty.
std::filesystem::path findProgram(const std::string& name);

/// Runs `command`, with no shell and both output streams going to `log`. Returns whether it succeeded.
bool runProgram(std::span<const std::string> command, const std::filesystem::path& log);

}  // namespace inlay::runtime
