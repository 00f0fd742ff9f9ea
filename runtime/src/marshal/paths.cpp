#include "marshal/paths.hpp"

#include <algorithm>

namespace inlay::runtime {
namespace {

using glue::Form;

/// Adds the steps to the value that starts at `offset`, if there is one.
bool descend(const glue::Layout& layout, std::size_t offset, std::vector<Step>& steps) {
  const std::size_t depth = steps.size();
  if (layout.form == Form::Record) {
    // By trial, since a base's tail padding may hold later members.
    for (const glue::Member& member : layout.members) {
      if (member.hostOffset > offset) continue;
      if (*member.name != '\0') steps.push_back({member.name});
      if (descend(*member.layout, offset - member.hostOffset, steps)) return true;
      steps.resize(depth);
    }
    return false;
  }
  if (layout.form == Form::Array) {
    const std::size_t stride = std::max<std::size_t>(layout.element->hostSize, 1);
    steps.push_back({{}, offset / stride});
    if (offset / stride < layout.count && descend(*layout.element, offset % stride, steps)) return true;
    steps.resize(depth);
    return false;
  }
  return offset == 0 && (layout.form != Form::Bytes || layout.deviceSize != 0);
}

Place originOf(const Snapshot& snapshot, Place place) {
  const Range& range = snapshot.ranges[place.range];
  return snapshot.originOf(place.range, range.isBatch ? place.offset / range.element->hostSize : 0);
}

std::string spell(const Snapshot& snapshot, Place place, bool withIndices) {
  std::vector<Step> steps;
  for (;; place = originOf(snapshot, place)) {
    if (const Range& run = snapshot.ranges[place.range];
        run.kind == Range::Kind::Inline && snapshot.ranges[run.parent].gathered)
      place = {run.parent, run.parentOffset + place.offset};
    const std::vector<Step> inner = stepsWithin(snapshot, place);
    std::ranges::copy_if(inner.rbegin(), inner.rend(), std::back_inserter(steps),
                         [&](const Step& step) { return withIndices || !step.name.empty(); });
    if (snapshot.ranges[place.range].kind == Range::Kind::Parameter) break;
  }
  std::ranges::reverse(steps);

  // A path down a linked list can have millions of names.
  constexpr std::ptrdiff_t kShownAtEachEnd = 16;
  if (std::ssize(steps) > 2 * kShownAtEachEnd + 1) {
    *steps.erase(steps.begin() + kShownAtEachEnd, steps.end() - kShownAtEachEnd - 1) = {"(...)"};
  }

  std::string text = snapshot.entry->name;
  for (const Step& step : steps)
    text += step.name.empty() ? "[" + std::to_string(step.index) + "]" : "." + std::string(step.name);
  return text;
}

Place claimant(const Snapshot& snapshot, RangeId range, bool Claim::* use) {
  range = snapshot.rootOf(range);
  const auto claim = std::ranges::find_if(
      snapshot.claims, [&](const Claim& candidate) { return candidate.range == range && candidate.*use; });
  return claim != snapshot.claims.end() ? claim->place : snapshot.originOf(range);
}

}  // namespace

std::vector<Step> stepsWithin(const Snapshot& snapshot, Place place) {
  const Range& range = snapshot.ranges[place.range];
  std::vector<Step> steps;
  if (range.kind == Range::Kind::Parameter) {
    const std::string_view name = snapshot.kernel->arguments[range.parentOffset].name;
    if (!name.empty()) steps.push_back({name});
  }
  if (range.listed) {
    const std::size_t stride = std::max<std::size_t>(range.element->hostSize, 1);
    steps.push_back({{}, place.offset / stride});
    place.offset %= stride;
  }
  if (range.isBatch) place.offset %= range.element->hostSize;
  descend(*range.element, place.offset, steps);
  return steps;
}

std::string spell(const Snapshot& snapshot, Place place) { return spell(snapshot, place, false); }

std::string spellWithIndices(const Snapshot& snapshot, Place place) { return spell(snapshot, place, true); }

Place writerOf(const Snapshot& snapshot, RangeId range) { return claimant(snapshot, range, &Claim::written); }

Place repeaterOf(const Snapshot& snapshot, RangeId range) {
  return claimant(snapshot, range, &Claim::repeated);
}

}  // namespace inlay::runtime
