// OpenMP's directives as text. Clang parses without OpenMP, which leaves the statements under them plain.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "frontend/clang_ast.hpp"
#include "frontend/compile_command.hpp"

namespace clang {
class Preprocessor;
}

namespace inlay::frontend {

struct Directive {
  struct Word {
    std::string name;
    std::string arguments;  // between its parentheses
  };

  clang::SourceLocation location;
  std::vector<Word> words;  // after `omp`: the directive's name, and then its clauses

  bool isInForce = true;  // the host's compiler follows it, by its flags

  [[nodiscard]] std::string argumentOf(llvm::StringRef clause) const;
  [[nodiscard]] int collapsedLoops() const;
  [[nodiscard]] bool lists(llvm::StringRef clause, llvm::StringRef variable) const;
  /// The operator, if it reduces over the variable.
  [[nodiscard]] std::optional<std::string> reductionOf(llvm::StringRef variable) const;
  [[nodiscard]] bool has(llvm::StringRef name) const {
    return llvm::any_of(words, [&](const Word& word) { return word.name == name; });
  }
};

class Directives {
 public:
  /// This object must last as long as the preprocessor runs.
  void listenTo(clang::Preprocessor& preprocessor, OpenMp followed);
  /// Must be told of each token that the parser takes.
  void noteToken(clang::SourceLocation token) {
    if (!pending_.empty()) byToken_[token] = std::exchange(pending_, {});
  }

  [[nodiscard]] llvm::ArrayRef<Directive> before(clang::SourceLocation token) const {
    const auto found = byToken_.find(token);
    return found != byToken_.end() ? llvm::ArrayRef(found->second) : llvm::ArrayRef<Directive>();
  }

 private:
  std::vector<Directive> pending_;
  std::map<clang::SourceLocation, std::vector<Directive>> byToken_;
};

}  // namespace inlay::frontend
