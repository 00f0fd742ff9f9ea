#include "frontend/directives.hpp"

#include <clang/Lex/Preprocessor.h>

namespace inlay::frontend {
namespace {

class PragmaReader final : public clang::PPCallbacks {
 public:
  PragmaReader(clang::Preprocessor& preprocessor, std::vector<Directive>& found)
      : preprocessor_(preprocessor), found_(found) {}

  // The current lexer stands after `#pragma`, or at the start of the text of a `_Pragma`.
  void PragmaDirective(clang::SourceLocation location, clang::PragmaIntroducerKind introducer) override {
    if (introducer == clang::PIK___pragma) return;
    const auto& current = static_cast<const clang::Lexer&>(*preprocessor_.getCurrentLexer());
    clang::Lexer lexer(current.getFileLoc().isFileID() ? current.getFileLoc() : clang::SourceLocation(),
                       preprocessor_.getLangOpts(), current.getBuffer().begin(), current.getBufferLocation(),
                       current.getBuffer().end());
    lexer.setParsingPreprocessorDirective(true);
    const auto next = [&] {
      clang::Token token{};
      lexer.LexFromRawLexer(token);
      if (token.isOneOf(clang::tok::eod, clang::tok::eof)) return std::string();
      return std::string(lexer.getBufferLocation() - token.getLength(), token.getLength());
    };
    if (next() != "omp") return;
    Directive& directive = found_.emplace_back(Directive{location, {}});
    int depth = 0;
    for (std::string word = next(); !word.empty(); word = next()) {
      depth -= word == ")" ? 1 : 0;
      if (depth > 0 && !directive.words.empty()) {
        directive.words.back().arguments += word + " ";
      } else if (!llvm::is_contained({"(", ")", ","}, word)) {
        directive.words.push_back({llvm::StringRef(word).ltrim("\\\r\n").str(), ""});
      }
      depth += word == "(" ? 1 : 0;
    }
  }

 private:
  clang::Preprocessor& preprocessor_;
  std::vector<Directive>& found_;
};

}  // namespace

void Directives::listenTo(clang::Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<PragmaReader>(preprocessor, pending_));
}

}  // namespace inlay::frontend
