#include "specialise/graph_reader.hpp"

#include <cstring>

#include <inlay/forms.hpp>

#include "ir/evaluate.hpp"

namespace inlay {
namespace {

using enum Known::Kind;

constexpr std::size_t kLongestUnrolledList = 64;
constexpr std::size_t kLongestUnrolledArray = 16;  // of plain data

Type typeOf(Record* record) { return {.kind = TypeKind::Record, .record = record}; }

}  // namespace

bool isWholeNumber(const Type* type) {
  if (type->is(TypeKind::Enum)) type = type->enumeration->underlying;
  return (type->isIntegral() && type->count <= 64) || type->is(TypeKind::Selector);
}

GraphReader::GraphReader(const LiveGraph& graph, Knowledge& knowledge, std::set<unsigned> foreignTags)
    : graph_(graph), knowledge_(knowledge), foreignTags_(std::move(foreignTags)) {
  for (std::uint32_t id = 0; id < graph.blocks.size(); ++id) {
    const LiveBlock& block = graph.blocks[id];
    if (block.group >= groups_.size()) groups_.resize(block.group + 1);
    groups_[block.group].push_back(id);
    for (const LiveLink& link : block.links) groupsByTag_[link.tag].insert(graph.blocks[link.block].group);
  }
}

const Layout& GraphReader::layoutOf(const Type* type) {
  const auto [entry, isNew] =
      layouts_.try_emplace(type->record != nullptr ? static_cast<const void*>(type->record) : type);
  if (isNew) entry->second = inlay::layoutOf(type);
  return entry->second;
}

std::size_t GraphReader::offsetOf(const Type* whole, const KnownPart& part) {
  const Layout& layout = layoutOf(whole);
  return part.field != nullptr ? layout.fieldBits.at(part.field) / 8 : layout.baseOffsets.at(part.base);
}

Known GraphReader::shifted(Known place, Int bytes) {
  if (place.is(At))
    return graph_.blocks[place.index].bytes != nullptr ? Known::at(place.index, place.number + bytes)
                                                       : Known();
  std::optional<Targets> targets = knowledge_.targetsOf(place);
  if (!targets) return {};
  for (Target& target : targets->places) {
    const LiveBlock& block = graph_.blocks[target.isGroup ? groups_[target.index].front() : target.index];
    target.offset += static_cast<std::int64_t>(bytes);
    if (block.bytes == nullptr || target.tag != 0 ||
        (target.isGroup && (target.offset < 0 || std::cmp_greater_equal(target.offset, block.stride))))
      return {};
  }
  return knowledge_.among(*std::move(targets));
}

Known GraphReader::stepped(Known pointer, std::size_t size, Known count, bool isUsed) {
  if (count.isZero()) return pointer;
  if (!pointer.is(At) && !pointer.is(Among)) return {};
  if (count.is(Number) &&
      (pointer.is(At) || (isUsed && !knowledge_.targetsOf(pointer).value_or(Targets()).hasGroups())))
    return shifted(pointer, count.number * size);
  if (pointer.is(At) && isUsed) {
    const LiveBlock& block = graph_.blocks[pointer.index];
    if (!block.isPlain && block.stride == size && block.count <= Knowledge::kMostPlaces &&
        pointer.number >= 0) {
      Targets elements;
      for (std::size_t i = 0; i < block.count; ++i) {
        const auto offset = static_cast<std::int64_t>(Int{i} * size + pointer.number % size);
        elements.places.push_back({false, pointer.index, offset, 0});
      }
      return knowledge_.among(std::move(elements));
    }
  }
  const Known any = knowledge_.widened(pointer);
  const auto isElement = [&](const Target& target) {
    return graph_.blocks[groups_[target.index].front()].stride == size;
  };
  const std::optional<Targets> targets = knowledge_.targetsOf(any);
  if (targets && std::ranges::all_of(targets->places, isElement)) return any;
  return count.is(Number) ? shifted(pointer, count.number * size) : Known();
}

const std::byte* GraphReader::bytesAt(Known place, std::size_t size) const {
  if (!place.is(At) || place.tag != 0 || place.number < 0) return nullptr;
  const LiveBlock& block = graph_.blocks[place.index];
  if (block.bytes == nullptr || place.number + size > Int{block.count} * block.stride) return nullptr;
  const auto offset = static_cast<std::size_t>(place.number);
  const auto link = std::ranges::partition_point(
      block.links, [&](const LiveLink& earlier) { return earlier.offset + sizeof(void*) <= offset; });
  return link != block.links.end() && link->offset < offset + size ? nullptr : block.bytes + offset;
}

std::uint64_t GraphReader::addressOf(Known pointer) const {
  if (!pointer.is(At)) return 0;
  const std::uint64_t address =
      graph_.blocks[pointer.index].address + static_cast<std::uint64_t>(pointer.number);
  return address | std::uint64_t{pointer.tag} << glue::kTagShift;
}

Known GraphReader::readPointer(Known place) const {
  if (const std::byte* bytes = bytesAt(place, sizeof(void*))) {
    const auto isZero = [](std::byte byte) { return byte == std::byte{0}; };
    return std::all_of(bytes, bytes + sizeof(void*), isZero) ? Known::of(0) : Known();
  }
  const LiveBlock& block = graph_.blocks[place.index];
  const auto offset = static_cast<std::size_t>(place.number);
  const auto link = std::ranges::lower_bound(block.links, offset, {}, &LiveLink::offset);
  const bool isThere = block.bytes != nullptr && link != block.links.end() && link->offset == offset;
  return isThere ? Known::at(link->block, 0, link->tag) : Known();
}

Known GraphReader::readRecord(Known place, const Type* type) {
  const Record& record = *type->record;
  if (record.is(RecordKind::Union) || record.intrinsic) return {};
  std::vector<KnownPart> parts;
  const auto add = [&](KnownPart part, const Type* partType) {
    part.value = read(shifted(place, offsetOf(type, part)), partType);
    parts.push_back(part);
  };
  for (const Base& base : record.bases) {
    const Type baseType = typeOf(base.record);
    add({nullptr, base.record}, &baseType);
  }
  for (const Field* field : record.fields) {
    if (!field->bitWidth && !field->isFloatingBits) add({field, nullptr}, field->type);
  }
  return knowledge_.record(std::move(parts));
}

Known GraphReader::summaryOf(const Target& place, const Type* type) {
  const auto [entry, isNew] = summaries_.try_emplace({place, type});
  if (!isNew) return entry->second;
  std::optional<Known> all;
  std::set<std::pair<std::uint32_t, unsigned>> groups;  // with their tags
  for (const std::uint32_t id : groups_[place.index]) {
    const LiveBlock& block = graph_.blocks[id];
    for (std::size_t i = 0; i < block.count; ++i) {
      const Known value = read(Known::at(id, Int{i} * block.stride + place.offset), type);
      if (!all) all = value;
      const bool isCovered = value.is(At) && all->is(Among) && graph_.blocks[value.index].count != 0 &&
                             !groups.emplace(graph_.blocks[value.index].group, value.tag).second;
      if (value != *all && !isCovered) all = knowledge_.widened(knowledge_.join(*all, value));
      if (all->is(Nothing)) return {};
    }
  }
  return entry->second = all.value_or(Known());
}

Known GraphReader::read(Known place, const Type* type) {
  if (place.is(Holding)) return knowledge_.heldBy(place);
  if ((!place.is(At) && !place.is(Among)) || type->isVolatile) return {};
  if (type->record != nullptr) return readRecord(place, type);
  if (!type->is(TypeKind::Pointer) && !isWholeNumber(type)) return {};
  if (place.is(Among)) {
    std::optional<Known> all;
    const Targets targets = knowledge_.targetsOf(place).value_or(Targets());
    for (const Target& target : targets.places) {
      // An iterator may be at the end, but not when it is read.
      const LiveBlock* block = target.isGroup ? nullptr : &graph_.blocks[target.index];
      if (block != nullptr &&
          (target.offset < 0 || std::cmp_greater_equal(target.offset, block->count * block->stride)))
        continue;
      const Known value =
          target.isGroup ? summaryOf(target, type) : read(Known::at(target.index, target.offset), type);
      all = all ? knowledge_.join(*all, value) : value;
    }
    return all.value_or(Known());
  }
  if (type->is(TypeKind::Pointer)) return readPointer(place);
  const std::size_t size = layoutOf(type).size;
  const std::byte* bytes = bytesAt(place, size);
  if (bytes == nullptr) return {};
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, size);
  return Known::of(type->is(TypeKind::Selector) ? bits : wrapTo(type, bits));
}

Known GraphReader::readBits(Known object, const Type* whole, const Field& field) {
  if (!object.is(At) || !isWholeNumber(field.type) || field.type->isVolatile) return {};
  const std::size_t first = layoutOf(whole).fieldBits.at(&field);
  const std::size_t width = std::min<std::size_t>(field.bitWidth.value_or(0), 64);
  const std::size_t size = (first % 8 + width + 7) / 8;
  const std::byte* bytes = bytesAt(shifted(object, first / 8), size);
  if (bytes == nullptr) return {};
  __uint128_t bits = 0;
  std::memcpy(&bits, bytes, size);
  const Type* declared = field.type->is(TypeKind::Enum) ? field.type->enumeration->underlying : field.type;
  const Type narrow{.kind = TypeKind::Integer, .isSigned = declared->isSigned, .count = width};
  return Known::of(wrapTo(declared, wrapTo(&narrow, static_cast<Int>(bits >> first % 8))));
}

Known GraphReader::asHandle(Known handle, const Record& set, const Record* base) {
  if (handle.is(Holding)) return {};
  if (!handle.is(Nothing)) return handle;
  Targets all{.mayBeNull = true};
  for (const Record* object : set.cases) {
    if (!mayOccur(object->tag) || (base != nullptr && !object->derivesFrom(*base))) continue;
    if (foreignTags_.contains(object->tag)) return {};
    for (const std::uint32_t group : groupsByTag_.at(object->tag))
      all.places.push_back({true, group, 0, object->tag});
  }
  return knowledge_.among(std::move(all));
}

bool GraphReader::isLong(std::uint32_t block) const {
  return graph_.blocks[block].count >
         (graph_.blocks[block].isPlain ? kLongestUnrolledArray : kLongestUnrolledList);
}

}  // namespace inlay
