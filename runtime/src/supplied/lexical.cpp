#include "supplied/lexical.hpp"

#include <cctype>
#include <vector>

namespace inlay::runtime::supplied {
namespace {

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::string_view kOpeners = "([{";
constexpr std::string_view kClosers = ")]}";

bool isInWord(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

// Each of these takes the start of a token, and returns its end, or kNone if it has none.

std::size_t endOfLineComment(std::string_view text, std::size_t at) {
  for (at = text.find('\n', at); at != kNone; at = text.find('\n', at + 1)) {
    if (text[text.find_last_not_of(" \t\r", at - 1)] != '\\') return at;
  }
  return text.size();
}

std::size_t endOfQuoted(std::string_view text, std::size_t start) {
  for (std::size_t at = start + 1; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == text[start]) return at + 1;
    if (text[at] == '\\') at += text.substr(at + 1).starts_with("\r\n") ? 2 : 1;
  }
  return kNone;
}

std::size_t endAfter(std::string_view text, std::string_view ending, std::size_t from) {
  const std::size_t at = text.find(ending, from);
  return at == kNone ? kNone : at + ending.size();
}

/// A name, a number with its digit separators, or a raw string.
std::size_t endOfWord(std::string_view text, std::size_t start) {
  const bool isNumber = std::isdigit(static_cast<unsigned char>(text[start])) != 0;
  std::size_t at = start;
  while (at < text.size() && (isInWord(text[at]) || (isNumber && text[at] == '\''))) ++at;
  if (text[at - 1] != 'R' || !text.substr(at).starts_with('"')) return at;
  const std::size_t open = text.find('(', at);
  if (open == kNone) return kNone;
  return endAfter(text, ")" + std::string(text.substr(at + 1, open - at - 1)) + '"', open);
}

std::size_t endOfToken(std::string_view text, std::size_t at) {
  if (text.substr(at).starts_with("//")) return endOfLineComment(text, at);
  if (text.substr(at).starts_with("/*")) return endAfter(text, "*/", at + 2);
  if (text[at] == '"' || text[at] == '\'') return endOfQuoted(text, at);
  return isInWord(text[at]) ? endOfWord(text, at) : at + 1;
}

std::string quoted(char c) { return {'\'', c, '\''}; }

}  // namespace

std::optional<Mistake> findLooseEnd(std::string_view text) {
  if (const std::size_t at = text.find('\0'); at != kNone)
    return Mistake{at, "the text has a null character"};
  if (const std::size_t last = text.find_last_not_of(" \t\r\n"); last != kNone && text[last] == '\\')
    return Mistake{last, "the text ends with a backslash"};

  std::vector<std::size_t> open;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    const char c = text[at];
    end = endOfToken(text, at);
    if (end == kNone)
      return Mistake{at, c == '/' ? "this comment is never closed" : "this literal is never closed"};
    if (kOpeners.find(c) != kNone) open.push_back(at);
    if (kClosers.find(c) == kNone) continue;
    if (open.empty()) return Mistake{at, "this " + quoted(c) + " closes nothing"};
    if (const char expected = kClosers[kOpeners.find(text[open.back()])]; c != expected)
      return Mistake{at, "expected " + quoted(expected) + " before this " + quoted(c)};
    open.pop_back();
  }
  if (open.empty()) return std::nullopt;
  return Mistake{open.back(), "this " + quoted(text[open.back()]) + " is never closed"};
}

}  // namespace inlay::runtime::supplied
