#include "cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>

#include "system.hpp"

namespace inlay::runtime {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

constexpr std::size_t kDigestLength = 32;

std::string digest(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  char digits[kDigestLength + 1];
  std::snprintf(digits, sizeof(digits), "%016llx%016llx", static_cast<unsigned long long>(hash.high64),
                static_cast<unsigned long long>(hash.low64));
  return digits;
}

std::string keyOf(const glue::Module& module, std::span<const std::string> toolchain) {
  std::string parts;
  const auto add = [&](const char* role, std::string_view part) { parts += role + digest(part); };
  add("name", module.name);
  add("text", module.text);
  for (const glue::Header& header : module.headers) {
    add("path", header.path);
    add("header", header.text);
  }
  for (const char* directory : module.includeDirectories) add("directory", directory);
  for (const std::string& part : toolchain) add("toolchain", part);
  return digest(parts);
}

/// Empty if there is no place for it.
fs::path cacheDirectory() {
  if (fs::path own = environment("INLAY_CACHE_DIR"); !own.empty()) return own;
  if (const fs::path caches = environment("XDG_CACHE_HOME"); caches.is_absolute()) return caches / "inlay";
  if (const fs::path home = environment("HOME"); !home.empty()) return home / ".cache/inlay";
  return {};
}

// An entry is this seal and then the code, so one that was cut short or renamed is only a miss.
std::string seal(const fs::path& entry, std::string_view code) {
  return digest(entry.filename().string() + digest(code));
}

std::optional<std::string> load(const fs::path& entry) {
  const File file(std::fopen(entry.c_str(), "rbe"), std::fclose);
  struct stat status{};
  if (file == nullptr || fstat(fileno(file.get()), &status) != 0) return std::nullopt;
  // The code will be run, so nobody else may have written it.
  if (status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) return std::nullopt;

  std::string contents(status.st_size, '\0');
  if (std::fread(contents.data(), 1, contents.size(), file.get()) < kDigestLength) return std::nullopt;
  std::string code = contents.substr(kDigestLength);
  if (!contents.starts_with(seal(entry, code))) return std::nullopt;
  return code;
}

void store(const fs::path& entry, const std::string& code) {
  std::error_code ignored;
  if (fs::create_directories(entry.parent_path(), ignored)) {
    fs::permissions(entry.parent_path(), fs::perms::owner_all, ignored);
  }
  std::string draft = entry.string() + ".XXXXXX";
  const int descriptor = mkstemp(draft.data());
  if (descriptor < 0) return;
  const std::string contents = seal(entry, code) + code;
  const bool whole = write(descriptor, contents.data(), contents.size()) == std::ssize(contents);
  if (close(descriptor) != 0 || !whole || std::rename(draft.c_str(), entry.c_str()) != 0)
    fs::remove(draft, ignored);
}

}  // namespace

std::string compileCached(const glue::Module& module, std::span<const std::string> toolchain,
                          const std::function<std::string()>& compile) {
  const fs::path directory = cacheDirectory();
  if (directory.empty()) return compile();
  const fs::path entry = directory / keyOf(module, toolchain);
  if (std::optional<std::string> code = load(entry)) return *std::move(code);
  std::string code = compile();
  store(entry, code);
  return code;
}

}  // namespace inlay::runtime
