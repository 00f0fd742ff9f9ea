#include "support/text.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace inlay {

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return llvm::join(parts, separator);
}

std::string quote(std::string_view text) { return "'" + std::string(text) + "'"; }

std::string stringLiteral(std::string_view bytes) {
  std::string literal = "\"";
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    // A second question mark could start a trigraph.
    if (c == '"' || c == '\\' || (c == '?' && literal.back() == '?')) {
      literal += {'\\', c};
    } else if (c == '\n') {
      literal += "\\n";
    } else if (c == '\t') {
      literal += "\\t";
    } else if (llvm::isPrint(c)) {
      literal += c;
    } else {
      literal += '\\';
      for (const int shift : {6, 3, 0}) literal += static_cast<char>('0' + (byte >> shift & 7));
    }
  }
  return literal + '"';
}

std::string commentText(std::string_view text) {
  // A final backslash would continue the comment on the next line.
  std::string safe = llvm::StringRef(text).rtrim("\\ \t\r\n").str();
  std::ranges::replace_if(safe, [](unsigned char c) { return c < ' '; }, ' ');
  return safe;
}

std::string lowerFirst(std::string name) {
  name[0] = llvm::toLower(name[0]);
  return name;
}

bool isIdentifierCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

bool isIdentifier(std::string_view text) {
  return !text.empty() && !llvm::isDigit(text.front()) && std::ranges::all_of(text, isIdentifierCharacter);
}

std::vector<std::string> identifiersIn(std::string_view text) {
  std::vector<std::string> identifiers;
  for (llvm::StringRef rest = text; !rest.empty();) {
    rest = rest.drop_until(isIdentifierCharacter);
    const llvm::StringRef word = rest.take_while(isIdentifierCharacter);
    if (isIdentifier(word)) identifiers.push_back(word.str());
    rest = rest.drop_front(word.size());
  }
  return identifiers;
}

std::string suggestNearest(std::string_view name, const std::vector<std::string>& candidates) {
  // In half edits, so that a missing scope ranks between none and one.
  std::size_t best = std::min(2 * name.size(), std::max<std::size_t>(2, name.size() / 3) * 2 + 2);
  std::string suggestion;
  for (const std::string& candidate : candidates) {
    const bool lacksScope = candidate.ends_with("::" + std::string(name));
    const std::size_t distance =
        lacksScope ? 1 : 2 * llvm::StringRef(name).edit_distance_insensitive(candidate);
    if (distance < best && candidate != name) {
      best = distance;
      suggestion = "; did you mean " + quote(candidate) + "?";
    }
  }
  return suggestion;
}

}  // namespace inlay
