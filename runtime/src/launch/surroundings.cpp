#include "launch/surroundings.hpp"

#include <filesystem>

#include "marshal/paths.hpp"
#include "system.hpp"

namespace inlay::runtime {

Surroundings::Surroundings(const Snapshot& snapshot, const Transfer& transfer)
    : snapshot_(snapshot), memory_(transfer.memory()) {
  std::vector<Stretch> all;
  for (const RangeId id : snapshot.uploads) {
    const std::span<const std::byte> bytes = transfer.memoryOf(id);
    const auto begin = reinterpret_cast<std::uintptr_t>(bytes.data());
    all.push_back({begin, begin + bytes.size(), id});
  }
  if (const std::byte* groups = transfer.groups()) {
    all.push_back({reinterpret_cast<std::uintptr_t>(groups),
                   reinterpret_cast<std::uintptr_t>(groups) + transfer.groupsSize(), all.back().range});
  }
  std::ranges::sort(all, {}, [](const Stretch& stretch) { return std::pair(stretch.begin, ~stretch.end); });
  for (const Stretch& stretch : all) {
    if (stretches_.empty() || stretch.end > stretches_.back().end) stretches_.push_back(stretch);
  }
}

bool Surroundings::contains(std::uintptr_t address) const {
  const auto stretch = std::ranges::upper_bound(stretches_, address, {}, &Stretch::end);
  return stretch != stretches_.end() && stretch->begin <= address;
}

bool Surroundings::allows(const std::byte* address, std::size_t size, bool writes) {
  const auto first = reinterpret_cast<std::uintptr_t>(address);
  const std::uintptr_t last = first + size - 1;
  // An atomic on a byte uses the word round it.
  const bool isWord = size == 4 && first % 4 == 0;
  if (isWord ? contains(first) || contains(first + 1) || contains(first + 2) || contains(last)
             : contains(first) && contains(last))
    return true;
  const auto distance = [&](const Stretch& stretch) {
    return first < stretch.begin ? stretch.begin - first : last - stretch.end + 1;
  };
  const Stretch& nearest = *std::ranges::min_element(stretches_, {}, distance);
  const Range& range = snapshot_.ranges[nearest.range];
  const auto stride = static_cast<std::ptrdiff_t>(range.deviceStride());
  const std::ptrdiff_t index = first < nearest.begin
                                   ? -static_cast<std::ptrdiff_t>(nearest.begin - first + stride - 1) / stride
                                   : static_cast<std::ptrdiff_t>(last - nearest.begin) / stride;
  noteFault(std::string(writes ? "writes" : "reads") + " element " + std::to_string(index) + " of '" +
            spellWithIndices(snapshot_, snapshot_.originOf(nearest.range)) + "', which has " +
            std::to_string(range.count) + "; a GPU gets only those");
  return false;
}

void Surroundings::noteFault(const std::string& what) {
  const std::scoped_lock lock(mutex_);
  if (fault_.empty()) fault_ = "the kernel " + what;
}

void Surroundings::noteOverflow(const char* file, unsigned line) {
  const std::scoped_lock lock(mutex_);
  if (!overflow_.empty()) return;
  const glue::Module& module = *snapshot_.entry->module;
  const std::string name = std::filesystem::path(file).filename();
  overflow_ = name + ":" + std::to_string(line);
  const auto lines = linesOf(module.text);
  if (name == std::filesystem::path(module.name).filename() && line <= lines.size())
    overflow_.append(": ").append(lines[line - 1].substr(lines[line - 1].find_first_not_of(' ')));
}

}  // namespace inlay::runtime
