#include "config/config_name.hpp"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

#include "support/text.hpp"

namespace inlay {
namespace {

/// How far the last quote is from the first, if a character literal starts the text; otherwise 0.
std::size_t restOfCharacter(llvm::StringRef text) {
  static const llvm::Regex kLiteral(R"(^'([^'\[:cntrl:]]|\\['\\[:alnum:]][[:xdigit:]]*)')");
  llvm::SmallVector<llvm::StringRef> parts;
  return text.starts_with('\'') && kLiteral.match(text, &parts) ? parts[0].size() - 1 : 0;
}

/// The first position from `start` that is outside all brackets and begins with `wanted`.
std::size_t findOutside(llvm::StringRef text, llvm::StringRef wanted, std::size_t start = 0) {
  int depth = 0;
  for (std::size_t i = start; i < text.size(); ++i) {
    if (depth == 0 && text.substr(i).starts_with(wanted)) return i;
    i += restOfCharacter(text.substr(i));
    depth += static_cast<int>(llvm::StringRef("<([").contains(text[i])) -
             static_cast<int>(llvm::StringRef(">)]").contains(text[i]));
  }
  return llvm::StringRef::npos;
}

}  // namespace

bool isSafe(std::string_view text) {
  std::string open;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (const std::size_t rest = restOfCharacter(text.substr(i)); rest != 0) {
      i += rest;
    } else if (const std::size_t kind = llvm::StringRef("<([").find(c); kind != llvm::StringRef::npos) {
      open += ">)]"[kind];
    } else if (llvm::StringRef(">)]").contains(c)) {
      if (!open.ends_with(c)) return false;
      open.pop_back();
    } else if (!isIdentifierCharacter(c) && (c & 0x80) == 0 && !llvm::StringRef(" :,*&+-.").contains(c)) {
      return false;
    }
  }
  return open.empty();
}

std::size_t findPathDot(std::string_view text) { return findOutside(text, "."); }

std::string pathInTree(std::string_view path) {
  const std::size_t dot = findPathDot(path);
  return std::string(path.substr(0, dot)) + inAscii(llvm::StringRef(path).substr(dot));
}

std::optional<ConfigName> splitName(std::string_view whole) {
  llvm::StringRef text = llvm::StringRef(whole).trim();
  text.consume_front("::");
  const auto startsOperator = [&](std::size_t at) {
    const llvm::StringRef rest = text.substr(at).ltrim();
    return rest.starts_with("operator") && rest.size() > 8 && !isIdentifierCharacter(rest[8]);
  };
  ConfigName name;
  std::size_t start = 0;
  for (std::size_t colons = 0;
       !startsOperator(start) && (colons = findOutside(text, "::", start)) != llvm::StringRef::npos;) {
    name.scope = text.take_front(colons).trim();
    start = colons + 2;
  }
  const bool isOperator = startsOperator(start);
  text = text.substr(start).ltrim();
  const std::size_t signature =
      isOperator ? text.find('(', text.substr(8).ltrim().starts_with("(") ? text.find(')') : 0)
                 : findOutside(text, "(");
  name.signature = text.substr(signature);
  text = text.substr(0, signature).trim();
  const std::size_t arguments = isOperator ? llvm::StringRef::npos : text.find('<');
  name.arguments = text.substr(arguments);
  name.last = text.substr(0, arguments).trim();
  if (isOperator) std::erase(name.last, ' ');
  const bool isValid = !name.last.empty() && isSafe(name.scope) && isSafe(name.arguments) &&
                       isSafe(name.signature) &&
                       (isOperator || isSafe(llvm::StringRef(name.last).ltrim('~')));
  return isValid ? std::optional(name) : std::nullopt;
}

}  // namespace inlay
