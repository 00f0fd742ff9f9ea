#include "launch/stamps.hpp"

#include "marshal/paths.hpp"
#include "marshal/resident_upload.hpp"

namespace inlay::runtime {
namespace {

constexpr std::size_t kStampSize = 8;
constexpr std::size_t kSharerSize = 4;

Scratch<const Transfer*> withResidents(const Transfer& own) {
  Scratch<const Transfer*> all = {&own};
  for (const auto& part : own.snapshot().residents) {
    if (part != nullptr && part->writes) all.push_back(&*part->upload->tracking->transfer);
  }
  return all;
}

}  // namespace

Stamps::Stamps(const Transfer& transfer, std::span<const std::byte> frame, bool onlyMarks)
    : grain_(transfer.snapshot().kernel->grain),
      transfers_(withResidents(transfer)),
      arrays_(findArrays(frame)),
      grains_(arrays_.back().firstGrain + arrays_.back().size / grain_ + 1),
      markWords_(onlyMarks ? grains_ / 32 + 1 : 0),
      memory_(Space::Device,
              sizeof(Table) + arrays_.size() * sizeof(Array) + bytesToClear() +
                  (onlyMarks ? 0 : grains_ * kSharerSize),
              alignof(Table)),
      address_(memory_.address()) {}

/// Sorted, with those that overlap joined. There is always one, for the kernel's search to end at.
Scratch<Stamps::Array> Stamps::findArrays(std::span<const std::byte> frame) const {
  Scratch<Array> all = {{0, 0}};
  if (!frame.empty()) all.push_back({reinterpret_cast<std::uintptr_t>(frame.data()), frame.size()});
  for (const Transfer* transfer : transfers_) {
    for (const RangeUse& use : transfer->snapshot().uses) {
      const std::span<const std::byte> bytes = transfer->memoryOf(use.range);
      if (use.use->isStamped && !bytes.empty())
        all.push_back({reinterpret_cast<std::uintptr_t>(bytes.data()), bytes.size()});
    }
  }
  std::ranges::sort(all, {}, &Array::begin);
  Scratch<Array> joined;
  for (const Array& array : all) {
    if (joined.empty() || array.begin > joined.back().begin + joined.back().size) joined.push_back(array);
    joined.back().size = std::max(joined.back().size, array.begin + array.size - joined.back().begin);
  }
  if (joined.size() > 1) joined.erase(joined.begin());
  for (std::size_t i = 1; i < joined.size(); ++i)
    joined[i].firstGrain = joined[i - 1].firstGrain + joined[i - 1].size / grain_ + 1;
  return joined;
}

std::size_t Stamps::bytesToClear() const {
  return markWords_ != 0 ? markWords_ * sizeof(std::uint32_t) * std::max(device().cores(), 1U)
                         : grains_ * kStampSize;
}

const void* Stamps::prepare(StreamHandle stream) {
  std::byte* const arrays = address_ + sizeof(Table);
  std::byte* const notes = arrays + arrays_.size() * sizeof(Array);
  table_ = {.loop = 1,
            .stamps = notes,
            .sharers = notes + bytesToClear(),
            .stampCount = grains_,
            .marks = markWords_ != 0 ? notes : nullptr,
            .marksOfCore = device().cores() != 0 ? markWords_ : 0,
            .isMarkedTwice = 0,
            .arrays = arrays,
            .arrayCount = arrays_.size()};
  device().upload(stream, address_, &table_, sizeof(Table));
  device().upload(stream, arrays, arrays_.data(), arrays_.size() * sizeof(Array));
  device().zero(stream, notes, bytesToClear());
  return static_cast<const void*>(&address_);
}

bool Stamps::isInconclusive() const {
  if (markWords_ == 0) return false;
  Table found = {};
  device().download(nullptr, &found, address_, sizeof(Table));
  auto* const marks = reinterpret_cast<std::uint32_t*>(table_.marks);
  std::uint32_t shared = 0;
  for (std::size_t core = 1, words = markWords_; core < device().cores(); ++core) {
    for (std::size_t i = 0; i < words; ++i) {
      shared |= marks[i] & marks[core * words + i];
      marks[i] |= marks[core * words + i];
    }
  }
  return found.isMarkedTwice != 0 || shared != 0;
}

std::string Stamps::nameOf(std::uintptr_t address) const {
  for (const Transfer* transfer : transfers_) {
    const Snapshot& snapshot = transfer->snapshot();
    for (const RangeUse& use : snapshot.uses) {
      const Range& range = snapshot.ranges[use.range];
      const std::span<const std::byte> bytes = transfer->memoryOf(use.range);
      const std::size_t offset = address - reinterpret_cast<std::uintptr_t>(bytes.data());
      if (!use.use->isStamped || offset >= bytes.size()) continue;
      if (range.element->isInColumns) return "a member of an object in '" + spell(snapshot, use.place) + "'";
      const std::size_t index = offset / range.deviceStride();
      return "'" +
             spellWithIndices(snapshot, range.isBatch ? snapshot.originOf(use.range, index) : use.place) +
             (range.listed ? "[" + std::to_string(index) + "]'" : "'");
    }
  }
  return "this local";
}

std::optional<Stamps::Conflict> Stamps::conflict() const {
  Table found = {};
  device().download(nullptr, &found, address_, sizeof(Table));
  if (found.site == 0) return std::nullopt;
  if (found.sharer != nullptr) {
    std::uint32_t sharer = 0;
    device().download(nullptr, &sharer, found.sharer, kSharerSize);
    found.other = sharer;
  }
  const auto spell = [&](std::size_t iteration) {
    if (found.columns == 0) return std::to_string(iteration);
    return "(" + std::to_string(iteration / found.columns) + ", " +
           std::to_string(iteration % found.columns) + ")";
  };
  return Conflict{static_cast<int>(found.site),
                  ": " + spell(std::min(found.iteration, found.other)) + " and " +
                      spell(std::max(found.iteration, found.other)) + " both use " + nameOf(found.address) +
                      ", which one of them changes; write to other memory than you read, or use "
                      "parallel_reduce, an atomic or an ordinary loop"};
}

}  // namespace inlay::runtime
