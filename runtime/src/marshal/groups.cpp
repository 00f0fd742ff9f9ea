#include "marshal/groups.hpp"

#include <array>
#include <cstring>
#include <unordered_map>

namespace inlay::runtime {
namespace {

using glue::kLanes;

constexpr std::size_t kMostLists = 8;  // the kernel searches them
constexpr std::size_t kShortestMeanRun = 32;
constexpr std::uint32_t kUnused = UINT32_MAX;

}  // namespace

Groups::Groups(const Snapshot& snapshot, std::span<const std::size_t> offsets, std::size_t& size) {
  Scratch<RangeId> lists;
  for (const RangeId id : snapshot.uploads) {
    const Range& range = snapshot.ranges[id];
    if (range.element->isGrouped && !range.element->isAssigned && range.count >= kLanes &&
        range.count < kUnused)
      lists.push_back(id);
  }
  // Those lead to addresses, not to ranges.
  if (lists.empty() || snapshot.leadsIntoResident) return;
  std::ranges::sort(lists, std::greater(), [&](RangeId id) { return snapshot.ranges[id].count; });
  for (const RangeId id : std::span(lists).first(std::min(lists.size(), kMostLists)))
    add(snapshot, id, offsets);
  offset_ = (size + alignof(List) - 1) / alignof(List) * alignof(List);
  size = offset_ + (lists_.size() + 1) * sizeof(List) + std::span(runs_).size_bytes() +
         std::span(positions_).size_bytes();
}

void Groups::add(const Snapshot& snapshot, RangeId list, std::span<const std::size_t> offsets) {
  const Range& handles = snapshot.ranges[list];
  const std::size_t firstPosition = positions_.size();
  const std::size_t firstRun = runs_.size();
  const auto giveUp = [&] {
    positions_.resize(firstPosition);
    runs_.resize(firstRun);
  };
  const std::size_t mostRuns = handles.count / kShortestMeanRun + handles.element->cases.size();
  positions_.reserve(firstPosition + handles.count + handles.element->cases.size() * kLanes);
  Scratch<std::uintptr_t> tiles;
  // Classes that are laid out alike may share a tile, which then counts once for each.
  std::unordered_map<std::uintptr_t, std::size_t> numbers;
  struct Recent {
    std::uintptr_t tagged = 0;
    std::size_t number = 0;
  };
  std::array<Recent, 16> recent;  // by the class, whose objects mostly follow each other in a tile
  for (std::size_t i = 0; i < handles.count; ++i) {
    const Link link = Link::at(&snapshot.bytes[handles.image + i * sizeof(void*)]);
    if (link.tag == 0) return giveUp();
    const std::size_t offset = offsets[link.range] + link.index;
    const std::size_t lane = offset % kLanes;
    Recent& tile = recent[link.tag % recent.size()];
    if (const std::uintptr_t tagged = std::uintptr_t{link.tag} << glue::kTagShift | (offset - lane);
        tile.tagged != tagged) {
      const auto [known, isNew] = numbers.try_emplace(tagged, tiles.size());
      tile = {tagged, known->second};
      if (isNew) tiles.push_back(tagged);
      positions_.resize(firstPosition + tiles.size() * kLanes, kUnused);
    }
    std::uint32_t& position = positions_[firstPosition + tile.number * kLanes + lane];
    if (position != kUnused || tiles.size() > mostRuns) return giveUp();
    position = static_cast<std::uint32_t>(i);
  }
  for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
    const std::size_t start = firstPosition + tile * kLanes;
    for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
      if (positions_[start + lane] == kUnused) continue;
      if (lane == 0 || positions_[start + lane - 1] == kUnused)
        runs_.push_back({tiles[tile], start * sizeof(std::uint32_t), lane, lane});
      ++runs_.back().end;
    }
  }
  if (runs_.size() - firstRun > mostRuns) return giveUp();
  std::ranges::stable_sort(std::span(runs_).subspan(firstRun), {}, &Run::tile);
  lists_.push_back({offsets[list], handles.count, firstRun * sizeof(Run), runs_.size() - firstRun});
}

void Groups::write(std::byte* staging, const std::byte* memory) const {
  if (lists_.empty()) return;
  const auto start = reinterpret_cast<std::uintptr_t>(memory);
  const std::uintptr_t runs = start + offset_ + (lists_.size() + 1) * sizeof(List);
  const std::uintptr_t positions = runs + std::span(runs_).size_bytes();
  std::byte* next = staging + offset_;
  const auto append = [&](const auto& value) {
    std::memcpy(next, &value, sizeof(value));
    next += sizeof(value);
  };
  for (const List& list : lists_)
    append(List{start + list.elements, list.size, runs + list.runs, list.runCount});
  append(List{});
  for (const Run& run : runs_) append(Run{start + run.tile, positions + run.positions, run.first, run.end});
  std::memcpy(next, positions_.data(), std::span(positions_).size_bytes());
}

}  // namespace inlay::runtime
