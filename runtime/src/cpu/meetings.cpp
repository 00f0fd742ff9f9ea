#include "cpu/meetings.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <tuple>
#include <vector>

namespace inlay::runtime::cpu {
namespace {

namespace fs = std::filesystem;

/// The compiler knew the module's files by their paths in a temporary directory.
std::string nameOfFile(const glue::Module& module, const char* compiled) {
  const std::string path = fs::path(compiled).lexically_normal();
  std::string found;
  const auto consider = [&](const std::string& name) {
    if (path.ends_with("/" + name) && name.size() > found.size()) found = name;
  };
  consider(fs::path(module.name).filename());
  for (const glue::Header& header : module.headers) consider(header.path);
  return found.empty() ? compiled : found;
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
  const std::string file = nameOfFile(module, meeting.file);
  const std::size_t line = meeting.line;
  if (file == fs::path(module.originalName).filename()) {
    for (const glue::Barrier& barrier : module.barriers) {
      if (barrier.firstLine <= line && line <= barrier.lastLine) return barrier.place;
    }
  }
  return file + ":" + std::to_string(line);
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
