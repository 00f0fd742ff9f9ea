#include "standalone/files.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <optional>

#include "inlay/error.hpp"
#include "standalone/standard_headers.hpp"
#include "system.hpp"

namespace inlay::runtime::standalone {
namespace {

namespace fs = std::filesystem;

constexpr const char* kStandardDirectory = "inlay-standard";

struct Include {
  std::string name;
  bool isQuoted;
};

std::optional<Include> includeIn(std::string_view line) {
  const auto skip = [&](std::string_view word) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (!line.starts_with(word)) return false;
    line.remove_prefix(word.size());
    return true;
  };
  if (!skip("#") || !skip("include")) return std::nullopt;
  const bool isQuoted = skip("\"");
  if (!isQuoted && !skip("<")) return std::nullopt;
  return Include{std::string(line.substr(0, line.find(isQuoted ? '"' : '>'))), isQuoted};
}

/// The files keep their places among each other, so that "../a.cuh" leads where it does on disk.
std::string pathInModule(const fs::path& path) {
  std::string text = "inlay-files" + fs::absolute(path).lexically_normal().string();
  // An #include has no way to spell these.
  std::ranges::replace_if(text, [](char c) { return c == '"' || c == '\n' || c == '\r'; }, '_');
  return text;
}

std::string lineDirective(const std::string& name) {
  std::string text = "#line 1 \"";
  for (const unsigned char c : name) {
    char escape[5];
    std::snprintf(escape, sizeof(escape), c < ' ' || c == '"' || c == '\\' ? "\\%03o" : "%c", c);
    text += escape;
  }
  return text + "\"\n";
}

bool isFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

void add(Files& files, const fs::path& file, const std::vector<std::string>& directories) {
  const std::string path = pathInModule(file);
  if (files.texts.contains(path)) return;
  std::string text = readFile(file);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);  // compilers take it only at the very start
  files.texts[path] = lineDirective(file) + text;

  for (const std::string_view line : linesOf(text)) {
    const std::optional<Include> include = includeIn(line);
    if (!include) continue;
    std::vector<fs::path> candidates;
    if (include->isQuoted) candidates.push_back(file.parent_path() / include->name);
    for (const fs::path directory : directories) candidates.push_back(directory / include->name);
    if (const auto found = std::ranges::find_if(candidates, isFile); found != candidates.end()) {
      add(files, *found, directories);
    } else if (const std::optional<std::string> standard = standardHeader(include->name)) {
      files.texts[kStandardDirectory + ('/' + include->name)] = *standard;
    }
  }
}

}  // namespace

Files readFiles(const std::string& file, const std::vector<std::string>& includeDirectories) {
  std::error_code error;
  if (!fs::is_regular_file(file, error))
    throw Error("cannot read '" + file + "': " + (error ? error.message() : "it is not a file"));
  Files files{.texts = {}, .mainPath = pathInModule(file), .includeDirectories = {}};
  for (const std::string& directory : includeDirectories) {
    if (!fs::is_directory(directory, error))
      throw Error("the include directory '" + directory + "' is not a directory");
    files.includeDirectories.push_back(pathInModule(directory));
  }
  files.includeDirectories.emplace_back(kStandardDirectory);
  add(files, file, includeDirectories);
  return files;
}

}  // namespace inlay::runtime::standalone
