// Lets a source name a private member function that the configuration lists as an entry point.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "frontend/clang_ast.hpp"

namespace clang {
class Token;
}

namespace inlay::frontend {

class PrivateEntries {
 public:
  void allow(const std::string& configuredName);

  /// It must see each token that the parser takes.
  void noteToken(const clang::SourceManager& sources, const clang::Token& token);
  /// Whether this is only the complaint about such a name, or a note on it.
  bool excuses(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& message);

  /// For the last message that was not excused, if it is about such a name.
  [[nodiscard]] const std::string& advice() const { return advice_; }

  [[nodiscard]] bool areNamed() const { return !uses_.empty(); }
  /// Adds the changes that the host's compiler needs: insertions, and characters that become spaces.
  void rewrite(const clang::ASTContext& context, std::map<unsigned, std::string>& insertions,
               std::set<unsigned>& blanks) const;

 private:
  struct Use {
    unsigned name;  // the offset of the function's own
    unsigned end;
    unsigned endOfArguments;  // of a template; otherwise `end`
    clang::DeclarationName declared;
    // In a template, the same text may stand for several.
    std::vector<const clang::CXXRecordDecl*> classes = {};
  };

  /// By the last words of the class and the function, the template arguments that it is listed with.
  std::map<std::pair<std::string, std::string>, std::set<std::string>> allowed_;
  std::map<unsigned, Use> uses_;  // by their offsets
  std::set<unsigned> starts_;     // where a declaration may begin
  std::string advice_;
  bool isAtStart_ = true;
  bool isExcusing_ = false;
};

}  // namespace inlay::frontend
