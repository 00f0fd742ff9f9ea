#include "compile/cache.hpp"

#define XXH_INLINE_ALL
#include <unistd.h>
#include <xxhash.h>

#include <atomic>
#include <charconv>
#include <condition_variable>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <thread>

#include "compile/cache_folder.hpp"
#include "inlay/error.hpp"
#include "system.hpp"
#include "timing.hpp"

namespace inlay::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kDigestLength = 32;
constexpr std::uint64_t kDefaultBytes = std::uint64_t{256} << 20;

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
  add("format", "2");  // of an entry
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

std::uint64_t sizeLimit() {
  const std::string text = environment("INLAY_CACHE_SIZE");
  if (text.empty()) return kDefaultBytes;
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  unsigned shift = 0;
  for (const std::string_view unit : {"", "K", "M", "G"}) {
    if (error == std::errc() && end == unit && count <= UINT64_MAX >> shift) return count << shift;
    shift += 10;
  }
  throw Error("INLAY_CACHE_SIZE is '" + text +
              "'; it must be a whole number of bytes, or one followed by K, M or G, such as 500M");
}

// An entry is this seal and then the code, so one that was cut short or renamed is only a miss.
std::string seal(const std::string& key, std::string_view code) { return digest(key + digest(code)); }

std::optional<std::string> load(const CacheFolder& folder, const std::string& key) {
  const std::optional<std::string> entry = folder.read(key);
  if (!entry || entry->size() < kDigestLength) return std::nullopt;
  std::string code = entry->substr(kDigestLength);
  if (!entry->starts_with(seal(key, code))) return std::nullopt;
  return code;
}

/// A first launch that says nothing for a minute looks like one that hangs.
std::string compileAndTell(const glue::Module& module, const std::function<std::string()>& compile) {
  Timing::noteCode(Timing::Code::Compiled);
  static std::atomic<bool> hasTold = false;
  if (hasTold || isatty(STDERR_FILENO) == 0) return compile();
  const std::jthread teller([&](const std::stop_token& isDone) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, isDone, std::chrono::seconds(2), [] { return false; });
    if (!isDone.stop_requested() && !hasTold.exchange(true))
      std::fprintf(stderr, "inlay: note: still compiling %s for its first launch\n", module.name);
  });
  return compile();
}

}  // namespace

std::string compileCached(const glue::Module& module, std::span<const std::string> toolchain,
                          const std::function<std::string()>& compile) {
  const std::uint64_t limit = sizeLimit();
  const std::optional<CacheFolder> folder = limit != 0 ? CacheFolder::open(cacheDirectory()) : std::nullopt;
  if (!folder) return compileAndTell(module, compile);
  const std::string key = keyOf(module, toolchain);
  Timing::noteCode(Timing::Code::Cached);
  if (std::optional<std::string> code = load(*folder, key)) return *std::move(code);

  std::string code = compileAndTell(module, compile);
  if (kDigestLength + code.size() <= limit) folder->write(key, seal(key, code) + code);
  folder->trim(limit);
  return code;
}

}  // namespace inlay::runtime
