#include "supplied/compiler_log.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "system.hpp"

namespace inlay::runtime::supplied {
namespace {

using Lines = std::span<const std::string_view>;

/// What follows "error" and any number of it, if `line` starts an error.
std::optional<std::string_view> errorMessage(std::string_view line) {
  if (line.starts_with(' ')) return std::nullopt;  // quoted source
  for (const std::string_view marker : {": error", ": fatal error", ": catastrophic error"}) {
    const std::size_t at = line.find(marker);
    const std::size_t colon =
        at == std::string_view::npos ? std::string_view::npos : line.find(": ", at + marker.size());
    if (colon != std::string_view::npos) return line.substr(colon + 2);
  }
  return std::nullopt;
}

/// NVRTC quotes the line after two spaces, and puts a caret below it. The result counts bytes, from 0.
std::size_t caretColumn(Lines following) {
  for (const std::string_view line : following) {
    if (line.empty()) break;
    const std::size_t caret = line.find_first_not_of(" \t");
    if (caret != std::string_view::npos && caret >= 2 && line.substr(caret) == "^") return caret - 2;
  }
  return 0;
}

/// The place in `text` that the first of `lines` names: "file:2:5", "file(2)", or "line 2 of file".
std::optional<std::size_t> offsetNamedBy(Lines lines, std::string_view file, std::string_view text) {
  const std::string_view head = lines.front();
  const std::size_t named = head.find(file);
  if (named == std::string_view::npos || head == file) return std::nullopt;
  const std::string_view place = head.substr(named + file.size());
  const std::size_t mention = head.rfind("at line ", named);
  const std::size_t number = named == 0 ? numberAt(place.substr(1))
                             : mention != std::string_view::npos
                                 ? numberAt(head.substr(mention + sizeof("at line")))
                                 : 0;
  if (number == 0) return std::nullopt;

  const std::vector<std::string_view> rows = linesOf(text);
  if (number > rows.size()) return text.find_last_not_of(" \t\r\n") + 1;
  const std::string_view row = rows[number - 1];
  std::size_t column = 0;
  if (named == 0 && place.starts_with('(')) column = caretColumn(lines.subspan(1));
  if (named == 0 && place.starts_with(':'))
    column = std::max<std::size_t>(numberAt(place.substr(place.find(':', 1) + 1)), 1) - 1;
  return row.data() - text.data() + std::min(column, row.size());
}

}  // namespace

std::optional<Mistake> firstErrorIn(std::string_view log, std::string_view file, std::string_view text) {
  const std::vector<std::string_view> lines = linesOf(log);
  std::optional<std::string_view> message;    // of the latest error
  std::size_t lead = std::string_view::npos;  // GCC names a template's use before the error in it
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].find(": warning") != std::string_view::npos) {
      message.reset();
      lead = std::string_view::npos;
    }
    if (const std::optional<std::string_view> error = errorMessage(lines[i])) message = error;
    const std::optional<std::size_t> offset = offsetNamedBy(Lines(lines).subspan(i), file, text);
    if (lines[i].ends_with("required from here")) {
      lead = offset.value_or(std::string_view::npos);
      message.reset();
    }
    if (message && (offset || lead != std::string_view::npos))
      return Mistake{offset.value_or(lead), std::string(*message)};
  }
  return std::nullopt;
}

}  // namespace inlay::runtime::supplied
