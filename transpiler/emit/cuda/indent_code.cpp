#include "emit/cuda/indent_code.hpp"

#include <llvm/ADT/StringExtras.h>

#include <vector>

namespace inlay {
namespace {

constexpr std::size_t kColumns = 110;
constexpr std::size_t kContinuation = 4;

/// The least nested space after a comma or an operator that leaves a first part of a good length, or 0.
std::size_t findBreak(llvm::StringRef line, std::size_t room) {
  std::size_t best = 0;
  int bestDepth = INT_MAX;
  int depth = 0;
  bool isInString = line.starts_with("\"");
  for (std::size_t i = 1; i < line.size() && (i <= room || best == 0); ++i) {
    if (line.substr(i).starts_with("//") || line[i] == '\'' || line[i] == '\\') break;
    isInString ^= line[i] == '"';
    if (isInString) continue;
    depth += line[i] == '(' || line[i] == '{' ? 1 : line[i] == ')' || line[i] == '}' ? -1 : 0;
    // A statement that a test governs starts a line of its own.
    if (depth == 0 && i < room && line.substr(i - 1).starts_with(") ") && !line.ends_with("{") &&
        (line.starts_with("if (") || line.starts_with("for (")))
      return i;
    const bool followsOperator =
        i > 2 && llvm::StringRef("+-*/?:=&|").contains(line[i - 1]) && line.substr(i - 3, 2).contains(' ');
    const int nesting = 2 * depth + (followsOperator ? 1 : 0);
    if (line[i] != ' ' || i < room / 3 || (line[i - 1] != ',' && !followsOperator) || nesting > bestDepth)
      continue;
    best = i;
    bestDepth = nesting;
  }
  return best;
}

void addLine(std::string& text, llvm::StringRef line, std::size_t indent, bool wraps) {
  const std::size_t further = indent + kContinuation;
  while (wraps && indent + line.size() > kColumns && !line.starts_with("//")) {
    const std::size_t end = findBreak(line, kColumns - std::min(indent, kColumns / 2));
    if (end == 0) break;
    text.append(std::exchange(indent, further), ' ').append(line.take_front(end)) += '\n';
    line = line.drop_front(end + 1);
  }
  text.append(indent, ' ').append(line) += '\n';
}

}  // namespace

std::string indentCode(const std::string& code, bool wraps) {
  std::string text;
  std::vector<bool> isInCase = {false};  // for each open brace
  for (llvm::StringRef line : llvm::split(llvm::StringRef(code).rtrim('\n'), '\n')) {
    line = line.trim(' ');
    if (line.starts_with("}") && isInCase.size() > 1) isInCase.pop_back();
    if (line == "{" && isInCase.back() && text.ends_with(":\n")) {
      text.insert(text.size() - 1, " {");
      isInCase.back() = false;
      isInCase.push_back(false);
      continue;
    }
    const bool isCase = line.starts_with("case ") || line == "default:";
    if (isCase) isInCase.back() = false;
    const std::size_t depth = isInCase.size() - 1 + std::ranges::count(isInCase, true);
    const bool isFlush = line.empty() || line.starts_with("#");
    addLine(text, line, isFlush ? 0 : 2 * depth, wraps && !isFlush);
    if (isCase) isInCase.back() = true;
    if (line.ends_with("{") && !line.contains("// ")) isInCase.push_back(false);
  }
  return text;
}

}  // namespace inlay
