#include "specialise/fixed_graph.hpp"

#include <map>

#include "marshal/overlaps.hpp"
#include "marshal/paths.hpp"

namespace inlay::runtime {
namespace {

using Kind = Range::Kind;

bool isBlock(const Range& range) {
  return range.kind == Kind::Parameter || range.kind == Kind::Plain || range.kind == Kind::Converted;
}

/// Without the entry point's name, and from the object's own place rather than that of its first member.
std::string pathOf(const Snapshot& snapshot, RangeId id, std::size_t element) {
  const Range& range = snapshot.ranges[id];
  if (range.kind == Kind::Parameter) return snapshot.kernel->arguments[range.parentOffset].name;
  std::string path = spellWithIndices(snapshot, snapshot.originOf(id));
  path.erase(0, std::string_view(snapshot.entry->name).size() + 1);
  return range.listed ? path + "[" + std::to_string(element) + "]" : path;
}

}  // namespace

FixedGraph::FixedGraph(Snapshot snapshot, std::size_t leading) : snapshot_(std::move(snapshot)) {
  fetchBuffers();
  placement_ = place(snapshot_, PlainRanges::Move);
  rejectOverlaps(snapshot_, placement_);

  // The arguments themselves follow, since code may need the address of one.
  std::size_t size = placement_.size;
  std::map<RangeId, std::size_t> ofArguments;
  live_.arguments.resize(leading);
  for (RangeId id = 0; id < snapshot_.ranges.size(); ++id) {
    const Range& range = snapshot_.ranges[id];
    if (range.kind != Kind::Parameter || range.deviceSize() == 0) continue;
    live_.arguments[range.parentOffset] = id;
    ofArguments[id] = size = (size + Device::kAlignment - 1) / Device::kAlignment * Device::kAlignment;
    size += range.deviceSize();
  }
  memory_ = detail::DeviceMemory(size, 1, std::max(placement_.alignment, Device::kAlignment));

  live_.blocks.resize(snapshot_.ranges.size());
  for (RangeId id = 0; id < snapshot_.ranges.size(); ++id) {
    const Range& range = snapshot_.ranges[id];
    if (!isBlock(range)) continue;
    const std::byte* address = range.kind == Kind::Parameter
                                   ? memory_.address() + ofArguments[id]
                                   : placement_.addressOf(snapshot_, id, memory_.address());
    const std::byte* bytes = range.kind == Kind::Plain ? range.host : snapshot_.bytes.data() + range.image;
    live_.blocks[id] = {
        .address = reinterpret_cast<std::uintptr_t>(address),
        .bytes = range.element->isInColumns ? nullptr : bytes,
        .count = range.element->deviceSize != 0 || range.kind != Kind::Plain ? range.count : 0,
        .stride = range.deviceStride(),
        .isPlain = range.element->form == glue::Form::Bytes};
  }
  findLinks();
  findGroups();
  live_.pathOf = [this](std::uint32_t block, std::size_t element) {
    return pathOf(snapshot_, block, element);
  };
  transfer_.emplace(snapshot_, placement_, memory_.address());
}

// The kernel keeps what a Buffer has now, as it does for the host's arrays.
void FixedGraph::fetchBuffers() {
  for (RangeId id = 0; id < snapshot_.ranges.size(); ++id) {
    Range& range = snapshot_.ranges[id];
    if (range.kind != Kind::Buffer) continue;
    std::vector<std::byte>& copy = buffers_.emplace_back(range.deviceSize());
    if (!copy.empty()) device().download(nullptr, copy.data(), range.host, copy.size());
    range.host = copy.data();
    range.kind = Kind::Plain;
    snapshot_.uploads.push_back(id);
  }
}

void FixedGraph::findLinks() {
  for (const LinkRow row : snapshot_.links) {
    for (std::size_t i = 0; i < row.count; ++i) {
      const std::size_t image = row.image + i * sizeof(void*);
      const Link link = Link::at(&snapshot_.bytes[image]);
      links_.push_back({image, link.range, link.tag});
    }
  }
  std::ranges::sort(links_, {}, &LiveLink::offset);
  std::vector<std::pair<std::span<LiveLink>, std::size_t>> owned;  // with the start of the block's image
  for (RangeId id = 0; id < snapshot_.ranges.size(); ++id) {
    const Range& range = snapshot_.ranges[id];
    if (!isBlock(range) || !range.hasImage()) continue;
    const auto from = [&](std::size_t image) {
      return std::ranges::lower_bound(links_, image, {}, &LiveLink::offset);
    };
    live_.blocks[id].links =
        owned.emplace_back(std::span(from(range.image), from(range.image + range.deviceSize())), range.image)
            .first;
  }
  for (const auto& [links, start] : owned) {
    for (LiveLink& link : links) link.offset -= start;
  }
}

// Objects go by their class, and arrays of pointers by the member that leads to them.
void FixedGraph::findGroups() {
  std::map<std::tuple<const glue::Layout*, std::uint32_t, std::size_t>, std::uint32_t> groups;
  const auto join = [&](RangeId id, std::uint32_t holder, std::size_t offset) {
    const glue::Layout* element = snapshot_.ranges[id].element;
    const bool isByMember = element->form != glue::Form::Record && element->form != glue::Form::Bytes;
    const auto key =
        isByMember ? std::tuple(element, holder, offset) : std::tuple(element, 0U, std::size_t{0});
    live_.blocks[id].group = groups.try_emplace(key, groups.size() + 1).first->second;
  };
  for (RangeId id = 0; id < snapshot_.ranges.size(); ++id) {
    const LiveBlock& block = live_.blocks[id];
    if (snapshot_.ranges[id].kind == Kind::Parameter) join(id, 0, id);
    for (const LiveLink& link : block.links) {
      if (live_.blocks[link.block].group == 0) join(link.block, block.group, link.offset % block.stride);
    }
  }
}

std::vector<std::vector<std::byte>> FixedGraph::images() const {
  std::vector<std::vector<std::byte>> images;
  for (const std::optional<std::uint32_t> id : live_.arguments) {
    std::vector<std::byte>& image = images.emplace_back();
    if (id) image.assign(live_.blocks[*id].bytes, live_.blocks[*id].bytes + live_.blocks[*id].stride);
  }
  return images;
}

detail::DeviceMemory FixedGraph::upload() {
  if (transfer_) transfer_->copyIn(nullptr);
  for (const std::optional<std::uint32_t> id : live_.arguments) {
    if (!id) continue;
    const LiveBlock& block = live_.blocks[*id];
    memory_.upload(block.address - reinterpret_cast<std::uintptr_t>(memory_.address()), block.bytes,
                   block.stride);
  }
  device().wait(nullptr);  // launches on any stream may use it
  return std::move(memory_);
}

}  // namespace inlay::runtime
