#include "system.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <sstream>
#include <system_error>
#include <vector>

#include "inlay/error.hpp"

namespace inlay::runtime {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const char* action, const fs::path& path, int code = errno) {
  throw Error(std::string("cannot ") + action + " '" + path.string() +
              "': " + std::generic_category().message(code));
}

bool isProgram(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

}  // namespace

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string without(std::string text, std::string_view part) {
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at)) {
    text.erase(at, part.size());
  }
  return text;
}

std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  lines.push_back(text);
  return lines;
}

std::size_t numberAt(std::string_view text) {
  std::size_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string readFile(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) fail("read", path);
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

void writeFile(const fs::path& path, std::string_view contents) {
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error) fail("create", path.parent_path(), error.value());
  std::ofstream file(path, std::ios::binary);
  file << contents;
  file.close();
  if (!file) fail("write", path);
}

std::string fileIdentity(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) fail("read", path);
  return path.string() + ' ' + std::to_string(status.st_size) + ' ' + std::to_string(status.st_mtim.tv_sec) +
         '.' + std::to_string(status.st_mtim.tv_nsec);
}

TemporaryDirectory::TemporaryDirectory() {
  const std::string parent = environment("TMPDIR");
  std::string pattern = (parent.empty() ? "/tmp" : parent) + "/inlay-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    const std::string why = std::generic_category().message(errno);
    throw Error("cannot create '" + pattern + "': " + why + "; set TMPDIR to a folder that you can write");
  }
  path_ = pattern;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path findProgram(const std::string& name) {
  if (name.find('/') != std::string::npos) return isProgram(name) ? name : "";
  std::istringstream directories(environment("PATH"));
  for (std::string directory; std::getline(directories, directory, ':');) {
    fs::path candidate = fs::path(directory) / name;
    if (isProgram(candidate)) return candidate;
  }
  return {};
}

bool runProgram(std::span<const std::string> command, const fs::path& log) {
  const auto check = [&](int code) {
    if (code != 0) fail("run", command.front(), code);
  };
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  check(posix_spawn_file_actions_init(&actions));
  const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)> owner(
      &actions, posix_spawn_file_actions_destroy);
  check(posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                         0600));
  check(posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO));

  // Compilers' messages are parsed, so they must not be translated.
  std::vector<char*> variables = {const_cast<char*>("LC_ALL=C")};
  for (char** variable = environ; variable != nullptr && *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("LC_ALL=")) variables.push_back(*variable);
  }
  variables.push_back(nullptr);

  pid_t child = 0;
  check(posix_spawn(&child, words.front(), &actions, nullptr, words.data(), variables.data()));
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) fail("wait for", command.front());
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

}  // namespace inlay::runtime
