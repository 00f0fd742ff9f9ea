#include "support/text.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/YAMLParser.h>

#include <algorithm>

namespace inlay {

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return llvm::join(parts, separator);
}

std::string decimal(__int128_t value) {
  return value < 0 ? std::to_string(static_cast<std::int64_t>(value))
                   : std::to_string(static_cast<std::uint64_t>(value));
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
  std::string safe = llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
  std::ranges::replace_if(safe, [](unsigned char c) { return c < ' '; }, ' ');
  // A final backslash, or its trigraph, would continue the comment on the next line.
  safe.erase(safe.find_last_not_of("\\ ") + 1);
  if (safe.ends_with("?\?/")) safe.insert(safe.size() - 1, " ");
  return safe;
}

bool canBeIncluded(std::string_view path) {
  return path.find_first_of("\"\r\n") == std::string_view::npos && !path.ends_with('\\');
}

std::string headerName(std::string_view path) {
  std::string name = "\"";
  for (const char c : path) {
    // There are no escapes here, but a line break parts a trigraph too.
    if (c == '?' && name.back() == '?') name += "\\\n";
    name += c;
  }
  return name + '"';
}

std::string inAscii(std::string_view text) {
  static const std::vector<std::string> kGreek = identifiersIn(
      "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma "
      "sigma tau upsilon phi chi psi omega");
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(text, units);
  std::string result;
  for (const llvm::UTF16 unit : units) {
    const bool isCapital = unit >= u'Α' && unit <= u'Ω';
    if (unit < 0x80 && unit != '$') {
      result += static_cast<char>(unit);
    } else if (isCapital || (unit >= u'α' && unit <= u'ω')) {
      const std::string& letter = kGreek[unit - (isCapital ? u'Α' : u'α')];
      result += (isCapital ? llvm::toUpper(letter[0]) : letter[0]) + letter.substr(1);
    } else {
      result += "u" + llvm::utohexstr(unit, false, 4);
    }
  }
  return result;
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
  const auto isInWord = [](char c) { return isIdentifierCharacter(c) || !llvm::isASCII(c); };
  for (llvm::StringRef rest = text; !rest.empty();) {
    rest = rest.drop_until(isInWord);
    const llvm::StringRef word = rest.take_while(isInWord);
    if (!word.empty() && !llvm::isDigit(word.front())) identifiers.push_back(word.str());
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

std::string yamlText(const std::string& text) {
  const auto isPlain = [](char c) {
    return isIdentifierCharacter(c) || llvm::StringRef(":.()+-*/ ").contains(c);
  };
  const bool startsPlainly = !text.empty() && (isIdentifierCharacter(text[0]) || text[0] == '(');
  return startsPlainly && std::ranges::all_of(text, isPlain) && text.find(": ") == std::string::npos
             ? text
             : "\"" + llvm::yaml::escape(text, false) + "\"";
}

}  // namespace inlay
