#pragma once

#include <llvm/ADT/StringMap.h>

#include <optional>
#include <set>

#include "frontend/compile_command.hpp"
#include "frontend/project/summary.hpp"

namespace inlay::frontend {

/// Keeps summaries between runs. It only saves time: what cannot be read or written is made again.
class SummaryStore {
 public:
  explicit SummaryStore(std::string folder);

  /// Nothing if a file has changed since.
  std::optional<Summary> load(const CompileCommand& command);
  void save(const CompileCommand& command, const Summary& summary) const;

  /// The positions of the sources that the last run with these commands needed.
  [[nodiscard]] std::set<std::size_t> loadNeeded(const std::vector<CompileCommand>& commands) const;
  void saveNeeded(const std::vector<CompileCommand>& commands, const std::set<std::size_t>& needed) const;

 private:
  [[nodiscard]] std::string pathFor(llvm::ArrayRef<CompileCommand> commands, const char* kind) const;

  std::string folder_;
  std::string identity_;  // of this build of inlay
  llvm::StringMap<std::uint64_t> contents_;
};

}  // namespace inlay::frontend
