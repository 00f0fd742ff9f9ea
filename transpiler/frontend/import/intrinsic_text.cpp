#include "frontend/import/intrinsic_text.hpp"

#include <llvm/ADT/StringExtras.h>

#include "frontend/clang_ast.hpp"
#include "support/text.hpp"

namespace inlay::frontend {
namespace {

namespace tok = clang::tok;

/// Outside its brackets and template arguments, a name has no operators.
bool staysInPlace(const std::string& text, Intrinsic::Kind kind) {
  const bool isName = kind != Intrinsic::Kind::Constant;
  if (llvm::StringRef(text).trim().empty() || !llvm::all_of(text, llvm::isPrint)) return false;
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.LineComment =
      language.Digraphs = true;
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  lexer.SetCommentRetentionState(true);
  static const std::map<tok::TokenKind, tok::TokenKind> kClosers = {
      {tok::l_paren, tok::r_paren}, {tok::l_square, tok::r_square}, {tok::l_brace, tok::r_brace}};
  std::vector<tok::TokenKind> awaited;
  int angles = 0;
  bool followsWord = false;
  for (clang::Token token{}; !lexer.LexFromRawLexer(token) || token.isNot(tok::eof);) {
    if (token.isOneOf(tok::unknown, tok::comment, tok::hash, tok::hashhash)) return false;
    if (token.is(tok::semi) && !llvm::is_contained(awaited, tok::r_brace)) return false;
    // Only a type, such as `unsigned int`, has two words in a row.
    const bool isWord = token.is(tok::raw_identifier) && awaited.empty() && angles <= 0;
    if (std::exchange(followsWord, isWord) && isWord && kind == Intrinsic::Kind::Function) return false;
    if (kClosers.contains(token.getKind())) {
      awaited.push_back(kClosers.at(token.getKind()));
    } else if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace)) {
      if (awaited.empty() || token.isNot(awaited.back())) return false;
      awaited.pop_back();
    } else if (isName && awaited.empty()) {
      if (token.isOneOf(tok::less, tok::greater, tok::greatergreater)) {
        angles += token.is(tok::less) ? 1 : -static_cast<int>(token.getLength());
      } else if (angles <= 0 &&
                 !token.isOneOf(tok::raw_identifier, tok::coloncolon, tok::period, tok::arrow)) {
        return false;
      }
    }
  }
  // The lexer passes over a comment that never ends.
  return awaited.empty() && angles == 0 && text.find("/*") == std::string::npos;
}

}  // namespace

void checkIntrinsicText(const Intrinsic& intrinsic, Location location, Diagnostics& diagnostics) {
  const bool isName = intrinsic.kind != Intrinsic::Kind::Constant;
  if (staysInPlace(intrinsic.text, intrinsic.kind)) return;
  diagnostics.error(
      location,
      "the intrinsic " + quote(commentText(intrinsic.text)) + " is not " +
          (isName ? "a name" : "one expression"),
      "write it in ASCII, on one line and without comments; longer code belongs in an intrinsic header");
}

}  // namespace inlay::frontend
