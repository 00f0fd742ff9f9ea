#include "specialise/known.hpp"

namespace inlay {
namespace {

using enum Known::Kind;

void sortUnique(std::vector<Target>& places) {
  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
}

bool isSamePart(const KnownPart& one, const KnownPart& other) {
  return one.field == other.field && one.base == other.base && one.element == other.element;
}

}  // namespace

bool Knowledge::keepOnlyGroups(Targets& targets) const {
  for (Target& place : targets.places) {
    if (place.isGroup) continue;
    const LiveBlock& block = graph_.blocks[place.index];
    if (block.count == 0 || block.isPlain || place.offset < 0) return false;
    place = {true, block.group, place.offset % static_cast<std::int64_t>(block.stride), place.tag};
  }
  sortUnique(targets.places);
  return true;
}

Known Knowledge::among(Targets targets) {
  std::vector<Target>& places = targets.places;
  sortUnique(places);
  if (places.empty()) return targets.mayBeNull ? Known::of(0) : Known();
  if (places.size() > kMostPlaces || targets.hasGroups()) {
    if (!keepOnlyGroups(targets)) return {};
  } else if (places.size() == 1 && !targets.mayBeNull) {
    return Known::at(places[0].index, places[0].offset, places[0].tag);
  }
  return {.kind = Among, .index = targets_.numberOf(std::move(targets))};
}

std::optional<Targets> Knowledge::targetsOf(Known pointer) const {
  if (pointer.is(Among)) return targets_.values[pointer.index];
  if (pointer.is(At))
    return Targets{{{false, pointer.index, static_cast<std::int64_t>(pointer.number), pointer.tag}}};
  return pointer.isZero() ? std::optional(Targets{.mayBeNull = true}) : std::nullopt;
}

Known Knowledge::record(std::vector<KnownPart> parts) {
  std::erase_if(parts, [](const KnownPart& part) { return part.value.is(Nothing); });
  std::ranges::sort(parts);
  return parts.empty() ? Known() : Known{.kind = Parts, .index = records_.numberOf(std::move(parts))};
}

std::span<const KnownPart> Knowledge::partsOf(Known record) const {
  return record.is(Parts) ? std::span(records_.values[record.index]) : std::span<const KnownPart>();
}

Known Knowledge::partOf(Known record, const KnownPart& which) const {
  for (const KnownPart& part : partsOf(record)) {
    if (isSamePart(part, which)) return part.value;
  }
  return {};
}

Known Knowledge::withPart(Known whole, const KnownPart& part) {
  std::vector<KnownPart> parts = {part};
  for (const KnownPart& other : partsOf(whole)) {
    if (!isSamePart(part, other)) parts.push_back(other);
  }
  return record(std::move(parts));
}

Known Knowledge::holding(Known value) {
  return value.is(Nothing) ? value : Known{.kind = Holding, .index = held_.numberOf(value)};
}

Known Knowledge::join(Known one, Known other) {
  if (one == other) return one;
  if (one.is(Holding) && other.is(Holding)) return holding(join(heldBy(one), heldBy(other)));
  if (one.is(Parts)) {
    std::vector<KnownPart> parts = records_.values[one.index];
    for (KnownPart& part : parts) part.value = join(part.value, partOf(other, part));
    return record(std::move(parts));
  }
  std::optional<Targets> both = targetsOf(one);
  const std::optional<Targets> others = both ? targetsOf(other) : std::nullopt;
  if (!both || !others) return {};
  both->places.insert(both->places.end(), others->places.begin(), others->places.end());
  both->mayBeNull |= others->mayBeNull;
  return among(*std::move(both));
}

Known Knowledge::widened(Known value) {
  return transformed(value, [&](Known leaf, const Field* /*field*/) {
    std::optional<Targets> targets = targetsOf(leaf);
    if (!targets) return leaf;
    return keepOnlyGroups(*targets) ? among(*std::move(targets)) : Known();
  });
}

Known Knowledge::transformed(Known value, const std::function<Known(Known, const Field*)>& change,
                             const Field* field) {
  if (value.is(Nothing)) return value;
  if (value.is(Holding)) return holding(transformed(heldBy(value), change));
  if (!value.is(Parts)) return change(value, field);
  std::vector<KnownPart> parts = records_.values[value.index];
  for (KnownPart& part : parts)
    part.value = transformed(part.value, change, part.field != nullptr ? part.field : field);
  return record(std::move(parts));
}

Known Knowledge::shortened(Known value, std::size_t locals) {
  if (value.is(Holding)) return locals == 0 ? Known() : holding(shortened(heldBy(value), locals - 1));
  if (!value.is(Parts)) return value;
  std::vector<KnownPart> parts = records_.values[value.index];
  for (KnownPart& part : parts) part.value = shortened(part.value, locals);
  return record(std::move(parts));
}

bool Knowledge::anyLeaf(Known value, const std::function<bool(Known)>& test) const {
  if (value.is(Holding)) return anyLeaf(heldBy(value), test);
  if (!value.is(Parts)) return test(value);
  return std::ranges::any_of(partsOf(value),
                             [&](const KnownPart& part) { return anyLeaf(part.value, test); });
}

}  // namespace inlay
