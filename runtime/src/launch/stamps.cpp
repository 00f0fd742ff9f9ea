#include "launch/stamps.hpp"

#include <numeric>

#include "marshal/paths.hpp"

namespace inlay::runtime {
namespace {

constexpr std::size_t kStampSize = 8;
constexpr std::size_t kSharerSize = 4;

}  // namespace

Stamps::Stamps(const Snapshot& snapshot, const Transfer& transfer)
    : snapshot_(snapshot),
      transfer_(transfer),
      arrays_(findArrays()),
      grains_(countGrains()),
      memory_(Space::Device,
              sizeof(Table) + arrays_.size() * sizeof(Array) + grains_ * (kStampSize + kSharerSize),
              alignof(Table)),
      address_(memory_.address()) {}

/// Sorted, with those that overlap joined. There is always one, for the kernel's search to end at.
Scratch<Stamps::Array> Stamps::findArrays() const {
  Scratch<Array> all = {{0, 0}};
  for (const RangeUse& use : snapshot_.uses) {
    const std::size_t size = snapshot_.ranges[use.range].deviceSize();
    if (use.use->isStamped && size != 0) all.push_back({transfer_.addressOf(use.range), size});
  }
  std::ranges::sort(all, {}, &Array::begin);
  Scratch<Array> joined;
  for (const Array& array : all) {
    if (joined.empty() || array.begin > joined.back().begin + joined.back().size) joined.push_back(array);
    joined.back().size = std::max(joined.back().size, array.begin + array.size - joined.back().begin);
  }
  if (joined.size() > 1) joined.erase(joined.begin());
  return joined;
}

std::size_t Stamps::grainsOf(const Array& array) const {
  return (array.size + snapshot_.kernel->grain - 1) / snapshot_.kernel->grain;
}

std::size_t Stamps::countGrains() const {
  return std::transform_reduce(arrays_.begin(), arrays_.end(), std::size_t{0}, std::plus(),
                               [&](const Array& array) { return grainsOf(array); });
}

const void* Stamps::prepare(StreamHandle stream) {
  std::byte* const arrays = address_ + sizeof(Table);
  std::byte* const stamps = arrays + arrays_.size() * sizeof(Array);
  std::size_t first = 0;
  for (Array& array : arrays_) {
    array.stamps = stamps + first * kStampSize;
    array.sharers = stamps + grains_ * kStampSize + first * kSharerSize;
    first += grainsOf(array);
  }
  table_ = {1, stamps, grains_, arrays, arrays_.size()};
  device().upload(stream, address_, &table_, sizeof(Table));
  device().upload(stream, arrays, arrays_.data(), arrays_.size() * sizeof(Array));
  if (grains_ != 0) device().zero(stream, stamps, grains_ * kStampSize);
  return static_cast<const void*>(&address_);
}

std::string Stamps::nameOf(std::uintptr_t address) const {
  for (const RangeUse& use : snapshot_.uses) {
    const Range& range = snapshot_.ranges[use.range];
    const std::size_t offset = address - transfer_.addressOf(use.range);
    if (!use.use->isStamped || offset >= range.deviceSize()) continue;
    return spellWithIndices(snapshot_, use.place) +
           (range.listed ? "[" + std::to_string(offset / range.deviceStride()) + "]" : "");
  }
  throw Error("the kernel reported a conflict outside the arrays that it checks");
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
  return Conflict{static_cast<int>(found.site), ": " + spell(std::min(found.iteration, found.other)) +
                                                    " and " + spell(std::max(found.iteration, found.other)) +
                                                    " both use '" + nameOf(found.address) +
                                                    "', which one of them changes"};
}

}  // namespace inlay::runtime
