#pragma once

#include <functional>
#include <memory>

#include "config/config.hpp"
#include "frontend/compile_command.hpp"
#include "frontend/sources.hpp"
#include "ir/program.hpp"

namespace inlay {

/// All the sources, of which it parses only those that are needed. A summary of each says what it holds.
class Project {
 public:
  /// It parses `jobs` sources at a time, and keeps the summaries in `indexFolder`.
  Project(std::vector<CompileCommand> commands, std::string indexFolder, unsigned jobs);
  ~Project();

  using Work = std::function<void(Program&, Sources&)>;

  /// Links the sources that have entry points, looks up the configuration's names, and does `work`. If that
  /// has asked for something that another source holds, all it reported is dropped and it is done again, with
  /// that one too. So it must leave no effect but its last result. It is not done if Clang rejects a source.
  void use(const config::Config& config, Diagnostics& diagnostics, const Work& work);

  /// After `use`: hands `visit` the further sources that define polymorphic classes or callables, one at a
  /// time and in any order, with their positions.
  void visitOtherClasses(const std::function<void(std::size_t, Sources&)>& visit);

  [[nodiscard]] std::vector<std::string> sourcesWithGlue() const;
  /// Those of them that are linked.
  [[nodiscard]] std::vector<std::string> linkedSources() const;
  /// For all sources, since a change may make any of them needed.
  [[nodiscard]] std::vector<std::string> filesRead() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace inlay
