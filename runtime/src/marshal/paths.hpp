// Names for the values that a launch reaches, such as compute.algorithm.fun_.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// A member or an argument, or else an index.
struct Step {
  std::string_view name;
  std::size_t index = 0;
};

/// The way from the start of the place's range to the place.
std::vector<Step> stepsWithin(const Snapshot& snapshot, Place place);

/// As a binding spells it, without indices.
std::string spell(const Snapshot& snapshot, Place place);

/// Such as render.world.objects[3].material_.
std::string spellWithIndices(const Snapshot& snapshot, Place place);

/// The value through which the kernel writes a range.
Place writerOf(const Snapshot& snapshot, RangeId range);

/// The value through which all threads read a range.
Place repeaterOf(const Snapshot& snapshot, RangeId range);

}  // namespace inlay::runtime
