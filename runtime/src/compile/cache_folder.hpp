// The files of the disk cache. Any number of processes may share them, and none takes a lock.
#pragma once

#include <dirent.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace inlay::runtime {

/// A folder that nobody but this user can write. It is held open, so it cannot be swapped after the check.
/// Nothing here fails: what cannot be read is absent, and what cannot be written is dropped.
class CacheFolder {
 public:
  /// Creates it if need be. Empty if that fails or, with a warning, if others could put code there.
  static std::optional<CacheFolder> open(const std::filesystem::path& path);

  /// Counts as a use of the entry.
  std::optional<std::string> read(const std::string& key) const;

  /// Readers see the old entry or the new one.
  void write(const std::string& key, std::string_view contents) const;

  /// Removes the entries that were used longest ago until `mostBytes` are left, and what killed writers left.
  void trim(std::uint64_t mostBytes) const;

 private:
  explicit CacheFolder(DIR* folder) : folder_(folder, closedir) {}

  int descriptor() const { return dirfd(folder_.get()); }

  std::unique_ptr<DIR, int (*)(DIR*)> folder_;
};

}  // namespace inlay::runtime
