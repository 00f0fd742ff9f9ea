#include "frontend/project/summary_store.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <cstring>

namespace inlay::frontend {
namespace {

namespace fs = llvm::sys::fs;

template <class T>
void appendArray(std::string& bytes, llvm::ArrayRef<T> values) {
  const std::uint64_t size = values.size() * sizeof(T);
  bytes.append(reinterpret_cast<const char*>(&size), sizeof(size));
  bytes.append(reinterpret_cast<const char*>(values.data()), size);
}

llvm::StringRef takeBytes(llvm::StringRef& bytes) {
  std::uint64_t size = 0;
  std::memcpy(&size, bytes.data(), sizeof(size));
  return std::exchange(bytes, bytes.substr(sizeof(size) + size)).substr(sizeof(size), size);
}

template <class T>
std::vector<T> takeArray(llvm::StringRef& bytes) {
  const llvm::StringRef own = takeBytes(bytes);
  std::vector<T> values(own.size() / sizeof(T));
  std::ranges::copy(own, reinterpret_cast<char*>(values.data()));
  return values;
}

void appendTexts(std::string& bytes, const std::vector<std::string>& texts) {
  const std::string joined = llvm::join(texts, llvm::StringRef("", 1));
  appendArray<char>(bytes, {joined.data(), joined.size()});
}

std::vector<std::string> takeTexts(llvm::StringRef& bytes) {
  llvm::SmallVector<llvm::StringRef> texts;
  takeBytes(bytes).split(texts, '\0', -1, false);
  return {texts.begin(), texts.end()};
}

std::string checksumOf(llvm::StringRef bytes) { return llvm::utohexstr(llvm::xxh3_64bits(bytes), true, 16); }

/// Empty unless the file is whole.
std::string read(const std::string& path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  const auto [checksum, bytes] = (file ? (*file)->getBuffer() : "").split('\n');
  return checksum == checksumOf(bytes) ? bytes.str() : "";
}

void write(const std::string& path, const std::string& bytes) {
  llvm::consumeError(llvm::writeToOutput(path, [&](llvm::raw_ostream& out) {
    out << checksumOf(bytes) << '\n' << bytes;
    return llvm::Error::success();
  }));
}

}  // namespace

SummaryStore::SummaryStore(std::string folder) : folder_(std::move(folder)) {
  fs::file_status self;
  if (!fs::status(fs::getMainExecutable(nullptr, nullptr), self)) {
    identity_ = std::to_string(self.getSize()) + " " +
                std::to_string(self.getLastModificationTime().time_since_epoch().count());
  }
  if (fs::create_directories(folder_, true, fs::owner_all)) return;
  llvm::CachePruningPolicy policy;
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = std::uint64_t{256} << 20;
  llvm::pruneCache(folder_, policy);
}

std::string SummaryStore::pathFor(llvm::ArrayRef<CompileCommand> commands, const char* kind) const {
  std::string key = identity_;
  for (const CompileCommand& command : commands) {
    appendTexts(key, {command.file, command.directory, command.host.command()});
    appendTexts(key, command.flags);
  }
  return folder_ + "/llvmcache-" + checksumOf(key) + kind;  // pruneCache knows its files by that prefix
}

std::optional<Summary> SummaryStore::load(const CompileCommand& command) {
  const std::string stored = read(pathFor(command, ".summary"));
  if (stored.empty()) return std::nullopt;
  llvm::StringRef bytes = stored;
  Summary summary{takeTexts(bytes), takeArray<std::uint64_t>(bytes), takeArray<Offer>(bytes),
                  takeTexts(bytes)};
  for (std::size_t i = 0; i < summary.files.size(); ++i) {
    const auto [known, isNew] = contents_.try_emplace(summary.files[i]);
    if (isNew) {
      if (const auto file = llvm::MemoryBuffer::getFile(summary.files[i]))
        known->second = llvm::xxh3_64bits((*file)->getBuffer());
    }
    if (known->second != summary.contents[i]) return std::nullopt;
  }
  return summary;
}

void SummaryStore::save(const CompileCommand& command, const Summary& summary) const {
  std::string bytes;
  appendTexts(bytes, summary.files);
  appendArray<std::uint64_t>(bytes, summary.contents);
  appendArray<Offer>(bytes, summary.offers);
  appendTexts(bytes, summary.names);
  write(pathFor(command, ".summary"), bytes);
}

std::set<std::size_t> SummaryStore::loadNeeded(const std::vector<CompileCommand>& commands) const {
  const std::string stored = read(pathFor(commands, ".needed"));
  llvm::StringRef bytes = stored;
  const std::vector<std::size_t> needed =
      stored.empty() ? std::vector<std::size_t>() : takeArray<std::size_t>(bytes);
  return {needed.begin(), needed.end()};
}

void SummaryStore::saveNeeded(const std::vector<CompileCommand>& commands,
                              const std::set<std::size_t>& needed) const {
  std::string bytes;
  appendArray<std::size_t>(bytes, std::vector(needed.begin(), needed.end()));
  write(pathFor(commands, ".needed"), bytes);
}

}  // namespace inlay::frontend
