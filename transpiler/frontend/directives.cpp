#include "frontend/directives.hpp"

#include <clang/Lex/Preprocessor.h>

#include "support/text.hpp"

namespace inlay::frontend {
namespace {

class PragmaReader final : public clang::PPCallbacks {
 public:
  PragmaReader(clang::Preprocessor& preprocessor, OpenMp followed, std::vector<Directive>& found)
      : preprocessor_(preprocessor), followed_(followed), found_(found) {}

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
    directive.isInForce = followed_ == OpenMp::All ||
                          (followed_ == OpenMp::Simd && directive.has("simd") && !directive.has("for"));
    found_.push_back(std::move(directive));
  }

 private:
  clang::Preprocessor& preprocessor_;
  OpenMp followed_;
  std::vector<Directive>& found_;
};

}  // namespace

std::string Directive::argumentOf(llvm::StringRef clause) const {
  const auto word = std::ranges::find(words, clause, &Word::name);
  return word != words.end() ? llvm::StringRef(word->arguments).trim().str() : "";
}

int Directive::collapsedLoops() const {
  int depth = 1;
  llvm::to_integer(argumentOf("collapse"), depth);
  return depth;
}

bool Directive::lists(llvm::StringRef clause, llvm::StringRef variable) const {
  return llvm::any_of(words, [&](const Word& word) {
    return word.name == clause && llvm::is_contained(identifiersIn(word.arguments), variable);
  });
}

std::optional<std::string> Directive::reductionOf(llvm::StringRef variable) const {
  const auto isNamed = [&](llvm::StringRef item) { return item.split('[').first.trim() == variable; };
  for (const Word& word : words) {
    const auto [op, names] = llvm::StringRef(word.arguments).split(':');
    if (word.name == "reduction" && llvm::any_of(llvm::split(names, ','), isNamed)) return op.trim().str();
  }
  return std::nullopt;
}

void Directives::listenTo(clang::Preprocessor& preprocessor, OpenMp followed) {
  preprocessor.addPPCallbacks(std::make_unique<PragmaReader>(preprocessor, followed, pending_));
}

}  // namespace inlay::frontend
