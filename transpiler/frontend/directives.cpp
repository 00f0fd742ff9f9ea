#include "frontend/directives.hpp"

#include <clang/Lex/Preprocessor.h>

namespace inlay::frontend {
namespace {

class PragmaReader final : public clang::PPCallbacks {
 public:
  PragmaReader(clang::Preprocessor& preprocessor, bool onlySimd, std::vector<Directive>& found)
      : preprocessor_(preprocessor), onlySimd_(onlySimd), found_(found) {}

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
    Directive directive{location, {}};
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
    if (onlySimd_) {
      std::erase_if(directive.words, [](const Directive::Word& word) {
        return llvm::is_contained({"parallel", "for", "taskloop", "firstprivate"}, word.name);
      });
    }
    if (!onlySimd_ || directive.has("simd")) found_.push_back(std::move(directive));
  }

 private:
  clang::Preprocessor& preprocessor_;
  bool onlySimd_;
  std::vector<Directive>& found_;
};

}  // namespace

void Directives::listenTo(clang::Preprocessor& preprocessor, bool onlySimd) {
  preprocessor.addPPCallbacks(std::make_unique<PragmaReader>(preprocessor, onlySimd, pending_));
}

}  // namespace inlay::frontend
