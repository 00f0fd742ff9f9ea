#include "cpu/meetings.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <vector>

#include "system.hpp"

namespace inlay::runtime::cpu {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

struct File {
  std::string name;
  std::string_view text;
};

/// The compiler knew the module's files by their paths in a temporary directory.
File findFile(const glue::Module& module, const char* compiled) {
  const std::string path = std::filesystem::path(compiled).lexically_normal();
  std::optional<File> found;
  const auto consider = [&](const std::string& name, std::string_view text) {
    if (path.ends_with("/" + name) && (!found || name.size() > found->name.size())) found = {name, text};
  };
  consider(std::filesystem::path(module.name).filename(), module.text);
  for (const glue::Header& header : module.headers) consider(header.path, header.text);
  return found.value_or(File{compiled, {}});
}

bool isPlace(std::string_view text) {
  const std::size_t colon = text.find_last_not_of("0123456789");
  return colon != kNone && colon > 0 && colon + 1 < text.size() && text[colon] == ':';
}

/// The place in a comment like `// reduce.cpp:31` on the statement's line, or on a later one of it.
std::string_view placeInComment(std::string_view text, std::size_t lineNumber) {
  const std::vector<std::string_view> lines = linesOf(text);
  for (std::size_t i = lineNumber - 1; i < lines.size(); ++i) {
    const std::size_t comment = lines[i].rfind("// ");
    if (comment != kNone && isPlace(lines[i].substr(comment + 3))) return lines[i].substr(comment + 3);
    const std::string_view code = lines[i].substr(0, comment);
    if (const std::size_t last = code.find_last_not_of(" \t\r");
        last != kNone && std::string_view(";{}").find(code[last]) != kNone)
      break;
  }
  return {};
}

/// As in "threads 0-15, 32 wait".
std::string describeThreads(const std::vector<unsigned>& threads) {
  constexpr int kMaxRuns = 4;
  std::string text;
  int runs = 0;
  for (std::size_t first = 0, last = 0; first < threads.size(); first = ++last) {
    if (++runs > kMaxRuns) {
      text += " and " + std::to_string(threads.size() - first) + " more";
      break;
    }
    while (last + 1 < threads.size() && threads[last + 1] == threads[last] + 1) ++last;
    text += (first == 0 ? "" : ", ") + std::to_string(threads[first]);
    if (last != first) text += "-" + std::to_string(threads[last]);
  }
  return threads.size() == 1 ? "thread " + text + " waits" : "threads " + text + " wait";
}

}  // namespace

std::string placeOf(const glue::Module& module, const inlay_meeting& meeting) {
  const File file = findFile(module, meeting.file);
  const std::string_view source = placeInComment(file.text, meeting.line);
  return source.empty() ? file.name + ":" + std::to_string(meeting.line) : std::string(source);
}

std::string describeCall(const inlay_meeting& meeting) {
  if (meeting.group != inlay_group::warp) return meeting.function;
  char mask[sizeof("ffffffff")];
  std::snprintf(mask, sizeof(mask), "%08x", meeting.mask);
  return std::string(meeting.function) + " with the mask 0x" + mask;
}

std::string describeWaits(const glue::Module& module, std::span<const inlay_meeting* const> meetings) {
  struct Wait {
    const inlay_meeting* meeting;
    std::vector<unsigned> threads;
  };
  const auto key = [](const inlay_meeting& meeting) {
    return std::tuple(meeting.line, meeting.mask, std::string_view(meeting.file),
                      std::string_view(meeting.function));
  };
  std::vector<Wait> waits;
  for (const inlay_meeting* meeting : meetings) {
    auto wait =
        std::ranges::find_if(waits, [&](const Wait& known) { return key(*known.meeting) == key(*meeting); });
    if (wait == waits.end()) wait = waits.insert(wait, {meeting, {}});
    wait->threads.push_back(meeting->thread);
  }
  std::string text;
  for (const auto& [meeting, threads] : waits)
    text +=
        "\n" + placeOf(module, *meeting) + ": " + describeThreads(threads) + " in " + describeCall(*meeting);
  return text;
}

}  // namespace inlay::runtime::cpu
