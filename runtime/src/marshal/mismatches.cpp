#include "marshal/mismatches.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "marshal/matching.hpp"
#include "marshal/names.hpp"
#include "marshal/paths.hpp"

namespace inlay::runtime {
namespace {

using glue::Form;

constexpr std::size_t kMostShown = 10;

/// Gives one number to all places whose paths differ only in indices.
class PathNumbers {
 public:
  explicit PathNumbers(const Snapshot& snapshot) : snapshot_(snapshot) {
    for (const Range& range : snapshot.ranges)
      byRange_.push_back(range.kind == Range::Kind::Parameter ? 0 : of({range.parent, range.parentOffset}));
  }

  std::size_t of(Place place) {
    std::size_t path = byRange_[place.range];
    for (const Step& step : stepsWithin(snapshot_, place)) {
      if (!step.name.empty())
        path = children_.try_emplace({path, step.name}, children_.size() + 1).first->second;
    }
    return path;
  }

 private:
  const Snapshot& snapshot_;
  std::vector<std::size_t> byRange_;
  std::map<std::pair<std::size_t, std::string_view>, std::size_t> children_;
};

bool sameValue(const Check& a, const Check& b) {
  if (a.layout->form == Form::Constant) return std::memcmp(a.data, b.data, a.layout->hostSize) == 0;
  if (a.layout->form == Form::Choice) return std::memcmp(a.data, b.data, sizeof(glue::FunctionAddress)) == 0;
  return a.type == b.type && (a.data == nullptr) == (b.data == nullptr);
}

/// The checks of one layout at one path.
struct Finding {
  bool someMatch = false;
  std::vector<Check> misses;  // one for each value
};

struct Diagnosis {
  Snapshot snapshot;
  std::vector<Finding> mismatches;
  std::size_t matches = 0;

  /// Matches count first, because the walk sees nothing below a mismatch.
  auto nearness() const { return std::pair(matches, -std::ssize(mismatches)); }
};

bool hasCases(const glue::Layout& layout) { return layout.form == Form::Set || layout.cases.size() > 1; }

Diagnosis diagnose(Snapshot snapshot) {
  PathNumbers paths(snapshot);
  std::map<std::pair<std::size_t, const glue::Layout*>, std::size_t> positions;
  std::vector<Finding> findings;
  for (const Check& check : snapshot.checks) {
    // A set is amended once, wherever in the graph it is met.
    const std::size_t path = hasCases(*check.layout) ? 0 : paths.of(check.place);
    const auto [position, added] = positions.try_emplace({path, check.layout}, findings.size());
    Finding& finding = added ? findings.emplace_back() : findings[position->second];
    if (check.matches) {
      finding.someMatch = true;
    } else if (finding.misses.size() < kMostShown &&
               std::ranges::none_of(finding.misses,
                                    [&](const Check& miss) { return sameValue(miss, check); })) {
      finding.misses.push_back(check);
    }
  }
  const std::size_t matches = std::ranges::count(findings, true, &Finding::someMatch);
  std::erase_if(findings, [](const Finding& finding) { return finding.misses.empty(); });
  return {std::move(snapshot), std::move(findings), matches};
}

class Message {
 public:
  Message(const std::vector<Diagnosis>& all, const Diagnosis& nearest) : all_(all), nearest_(nearest) {}

  std::string text() && {
    const Snapshot& snapshot = nearest_.snapshot;
    text_ = "no kernel of '" + std::string(snapshot.entry->name) + "' was made for these objects";
    if (*snapshot.kernel->variant != '\0')
      text_ += "; the nearest is variant '" + std::string(snapshot.kernel->variant) + "'";
    const std::size_t shown = std::min(nearest_.mismatches.size(), kMostShown);
    for (const Finding& finding : std::span(nearest_.mismatches).first(shown)) describe(finding);
    if (shown < nearest_.mismatches.size())
      text_ += "\n  and " + std::to_string(nearest_.mismatches.size() - shown) + " more";

    if (nearest_.mismatches.empty()) text_ += "\n  a Resident's graph has changed; call its refresh()";

    if (!additions_.empty())
      text_ += "\nadd " + additions_ + " to the list under 'bindings' in the configuration";
    if (!bindings_.empty() || !constants_.empty())
      text_ += "\nadd this to the configuration, or to one of its variants:";
    if (!bindings_.empty()) text_ += "\nbindings:" + bindings_;
    if (!constants_.empty()) text_ += "\nconstants:" + constants_;
    return std::move(text_);
  }

 private:
  void describe(const Finding& finding) {
    const Check& first = finding.misses.front();
    if (hasCases(*first.layout)) {
      for (const Check& miss : finding.misses) describeOutsider(miss);
    } else if (finding.someMatch || finding.misses.size() > 1) {
      describeMixture(finding);
    } else if (first.layout->form == Form::Constant) {
      describeConstant(first);
    } else {
      describeBinding(first);
    }
  }

  void describeOutsider(const Check& miss) {
    const LiveName live = nameLive(miss);
    text_ += "\n  " + spellWithIndices(nearest_.snapshot, miss.place) + " is " + live.shown +
             ", which is not in the kernel's set [" + nameExpected(*miss.layout) + "]" + live.obstacle;
    if (live.setting != live.shown) {
      if (live.setting == kEveryCandidate)
        text_ += "; if the set is \"*\" already, no listed source can name it, so add its file to SOURCES";
      suggest(miss, live);
    } else if (added_.insert(live.shown).second) {
      additions_ += (additions_.empty() ? "" : " and ") + live.shown;
    }
  }

  void describeMixture(const Finding& finding) {
    const Check& first = finding.misses.front();
    std::string kinds = finding.someMatch ? nameExpected(*first.layout) : "";
    for (const Check& miss : finding.misses) kinds += (kinds.empty() ? "" : ", ") + nameLive(miss).shown;
    const bool constant = first.layout->form == Form::Constant;
    text_ += "\n  " + spell(nearest_.snapshot, first.place) + " differs from element to element (" + kinds +
             "), so no single " + (constant ? "constant" : "binding") + " matches";
    if (!constant) text_ += "; bind it to a list, or to \"*\"";
  }

  void describeConstant(const Check& miss) {
    const std::string path = spell(nearest_.snapshot, miss.place);
    std::vector<std::string> values;
    for (const Diagnosis& diagnosis : all_) {
      const auto same = std::ranges::find_if(diagnosis.snapshot.checks, [&](const Check& check) {
        return check.layout->form == Form::Constant && check.data == miss.data;
      });
      if (same == diagnosis.snapshot.checks.end()) continue;
      std::string value = nameExpected(*same->layout);
      if (std::ranges::count(values, value) == 0) values.push_back(std::move(value));
    }
    const std::string live = nameLive(miss).shown;
    text_ += "\n  " + path + " is " + live;
    if (std::ranges::count(values, live) != 0) values = {nameExpected(*miss.layout)};
    text_ += values.size() == 1 ? ", but the kernel was made for " : ", but the kernels were made for ";
    for (std::size_t i = 0; i < values.size(); ++i) text_ += (i == 0 ? "" : ", ") + values[i];
    const std::string line = "\n  " + (miss.layout->key != nullptr ? miss.layout->key : path) + ": " + live;
    if (added_.insert(line).second) constants_ += line;
  }

  void describeBinding(const Check& miss) {
    const LiveName live = nameLive(miss);
    std::string expected = nameExpected(*miss.layout);
    if (expected == live.shown)
      expected = live.setting == live.shown ? "another source's class of that name" : "another one";
    text_ += "\n  " + spell(nearest_.snapshot, miss.place) + " is " + live.shown +
             ", but the kernel was made for " + expected + live.obstacle;
    const bool isNull =
        miss.layout->form == Form::Choice ? functionAt(miss.data) == nullptr : miss.data == nullptr;
    if (isNull) text_ += "; to allow both, bind it to a list, even of one";
    if (miss.layout->form == Form::Null && live.setting.empty())
      text_ += "; take its binding to null out of the configuration";
    suggest(miss, live);
  }

  void suggest(const Check& miss, const LiveName& live) {
    const std::string line = "\n  " + spell(nearest_.snapshot, miss.place) + ": " + live.setting;
    if (!live.setting.empty() && added_.insert(line).second) bindings_ += line;
  }

  const std::vector<Diagnosis>& all_;
  const Diagnosis& nearest_;
  std::string text_;
  std::string additions_;
  std::string bindings_;
  std::string constants_;
  std::set<std::string> added_;
};

}  // namespace

std::string describeMismatches(const glue::EntryPoint& entry,
                               std::span<const detail::HostArgument> arguments) {
  std::vector<Diagnosis> all;
  for (const glue::Kernel& kernel : entry.kernels)
    all.push_back(diagnose(takeChecks(entry, kernel, arguments)));
  return Message(all, *std::ranges::max_element(all, {}, &Diagnosis::nearness)).text();
}

}  // namespace inlay::runtime
