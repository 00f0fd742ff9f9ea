#include "compile/tokens.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace inlay::runtime {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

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
  constexpr std::array<std::string_view, 5> kRawPrefixes = {"R", "LR", "uR", "UR", "u8R"};
  if (!text.substr(at).starts_with('"') ||
      std::ranges::count(kRawPrefixes, text.substr(start, at - start)) == 0)
    return at;
  const std::size_t open = text.find('(', at);
  if (open == kNone) return kNone;
  return endAfter(text, ")" + std::string(text.substr(at + 1, open - at - 1)) + '"', open);
}

}  // namespace

std::size_t endOfToken(std::string_view text, std::size_t at) {
  if (text.substr(at).starts_with("//")) return endOfLineComment(text, at);
  if (text.substr(at).starts_with("/*")) return endAfter(text, "*/", at + 2);
  if (text[at] == '"' || text[at] == '\'') return endOfQuoted(text, at);
  return isInWord(text[at]) ? endOfWord(text, at) : at + 1;
}

std::vector<std::string_view> tokensOf(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = endOfToken(text, at);
    if (end == kNone) end = at + 1;  // such as an apostrophe in an #error
    const std::string_view token = text.substr(at, end - at);
    const bool isComment = token.starts_with("//") || token.starts_with("/*");
    if (!isComment && std::isspace(static_cast<unsigned char>(token[0])) == 0) tokens.push_back(token);
  }
  return tokens;
}

}  // namespace inlay::runtime
