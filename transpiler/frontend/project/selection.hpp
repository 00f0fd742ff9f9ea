#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <set>

#include "frontend/compile_command.hpp"
#include "frontend/project/summary.hpp"

namespace inlay::frontend {

/// What linking asks of the sources that have not been read.
struct Wants {
  std::set<Question> questions;
  std::set<Question> ifFailed;  // which may explain an error, but are no reason to read more otherwise
  std::set<Question> onLocks;   // which may keep a loop parallel, but are not worth an error of Clang's
};

/// Chooses the sources to read. The choice depends only on the questions and the sources' contents.
class Selection {
 public:
  explicit Selection(const std::vector<CompileCommand>& commands)
      : commands_(commands), offers_(commands.size()) {}

  void setOffers(std::size_t source, std::vector<Offer> offers) { offers_[source] = std::move(offers); }
  void choose(std::size_t source) { chosen_.insert(source); }
  /// Adds a source for each answer that none of those chosen has. False if there was no need.
  bool answer(const std::set<Question>& questions);
  /// The same, from the sources that are not among those `rejected`.
  bool answerWithout(const std::set<Question>& questions, llvm::function_ref<bool(std::size_t)> rejected);

  [[nodiscard]] const std::set<std::size_t>& chosen() const { return chosen_; }

 private:
  void addBestFor(const Question& question, llvm::function_ref<bool(std::size_t)> rejected);

  const std::vector<CompileCommand>& commands_;
  std::vector<std::vector<Offer>> offers_;
  std::set<std::size_t> chosen_;
  std::set<Question> answered_;
};

}  // namespace inlay::frontend
