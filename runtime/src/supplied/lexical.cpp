#include "supplied/lexical.hpp"

#include <vector>

#include "compile/tokens.hpp"

namespace inlay::runtime::supplied {
namespace {

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::string_view kOpeners = "([{";
constexpr std::string_view kClosers = ")]}";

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
