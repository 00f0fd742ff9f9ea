#include "compile/cache_folder.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <ctime>
#include <random>
#include <utility>
#include <vector>

namespace inlay::runtime {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// The folder may hold the user's own files too, so only these are ever removed.
constexpr const char* kEntry = ".inlay-code";
constexpr const char* kDraft = ".inlay-draft";

constexpr std::time_t kLongestWrite = 600;  // seconds

/// Why someone else may have written the file or folder, or null.
const char* distrust(const struct stat& status) {
  if (status.st_uid != geteuid()) return "it belongs to another user";
  if ((status.st_mode & (S_IWGRP | S_IWOTH)) != 0) return "other users may write to it";
  return nullptr;
}

/// Unlike fs::create_directories, it leaves no moment at which they are open to others.
void createPrivately(const fs::path& path) {
  fs::path partial;
  for (const fs::path& part : path) mkdir((partial /= part).c_str(), S_IRWXU);
}

File openIn(int folder, const std::string& name, int flags, const char* mode) {
  // O_NONBLOCK, or a pipe in an entry's place would wait for a writer.
  const int descriptor =
      openat(folder, name.c_str(), flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, S_IRUSR | S_IWUSR);
  File file(descriptor >= 0 ? fdopen(descriptor, mode) : nullptr, std::fclose);
  if (descriptor >= 0 && file == nullptr) close(descriptor);
  return file;
}

}  // namespace

std::optional<CacheFolder> CacheFolder::open(const fs::path& path) {
  createPrivately(path);
  struct stat status{};
  CacheFolder folder(opendir(path.c_str()));
  const bool isOpen = folder.folder_ != nullptr;
  if ((isOpen ? fstat(folder.descriptor(), &status) : stat(path.c_str(), &status)) != 0) return std::nullopt;
  if (const char* why = distrust(status); why != nullptr && S_ISDIR(status.st_mode)) {
    static std::atomic_flag warned;
    if (!warned.test_and_set()) {
      std::fprintf(stderr,
                   "inlay: warning: the cache '%s' is not used, because %s; set INLAY_CACHE_DIR to a folder "
                   "that only you can write\n",
                   path.c_str(), why);
    }
    return std::nullopt;
  }
  if (!isOpen) return std::nullopt;
  return folder;
}

std::optional<std::string> CacheFolder::read(const std::string& key) const {
  const File file = openIn(descriptor(), key + kEntry, O_RDONLY, "rb");
  struct stat status{};
  if (file == nullptr || fstat(fileno(file.get()), &status) != 0) return std::nullopt;
  if (!S_ISREG(status.st_mode) || distrust(status) != nullptr) return std::nullopt;

  std::string contents(status.st_size, '\0');
  contents.resize(std::fread(contents.data(), 1, contents.size(), file.get()));
  futimens(fileno(file.get()), nullptr);  // many disks keep no times of access
  return contents;
}

void CacheFolder::write(const std::string& key, std::string_view contents) const {
  // Not the process's id, which machines that share the folder have in common.
  const std::string draft = key + '.' + std::to_string(std::random_device()()) + kDraft;
  File file = openIn(descriptor(), draft, O_WRONLY | O_CREAT | O_EXCL, "wb");
  if (file == nullptr) return;
  const bool isWhole = std::fwrite(contents.data(), 1, contents.size(), file.get()) == contents.size();
  if (std::fclose(file.release()) != 0 || !isWhole ||
      renameat(descriptor(), draft.c_str(), descriptor(), (key + kEntry).c_str()) != 0)
    unlinkat(descriptor(), draft.c_str(), 0);
}

void CacheFolder::trim(std::uint64_t mostBytes) const {
  struct Found {
    std::pair<std::time_t, long> used;
    std::uint64_t bytes;
    std::string name;
  };
  std::vector<Found> files;
  rewinddir(folder_.get());
  while (const dirent* item = readdir(folder_.get())) {
    const std::string_view name = item->d_name;
    struct stat status{};
    if (!name.ends_with(kEntry) && !name.ends_with(kDraft)) continue;
    if (fstatat(descriptor(), item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
    if (name.ends_with(kDraft) && std::time(nullptr) - status.st_mtime > kLongestWrite) {
      unlinkat(descriptor(), item->d_name, 0);
    } else {
      files.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                       static_cast<std::uint64_t>(status.st_size),
                       std::string(name)});
    }
  }

  std::ranges::sort(files, std::greater(), &Found::used);
  std::uint64_t total = 0;
  for (const Found& file : files) {
    total += file.bytes;
    if (total > mostBytes) unlinkat(descriptor(), file.name.c_str(), 0);
  }
}

}  // namespace inlay::runtime
