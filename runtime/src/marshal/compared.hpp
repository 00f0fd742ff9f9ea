// A class may have another layout along each path, but an object whose address is compared needs one address.
#pragma once

#include "marshal/footprint.hpp"
#include "marshal/snapshot.hpp"

namespace inlay::runtime {

inline bool isAmong(const glue::Layout* layout, glue::Forms forms) {
  return std::ranges::find(forms.layouts, layout) != forms.layouts.end();
}

/// Whether the kernel compares its addresses with those of another layout.
bool isCompared(const glue::Kernel& kernel, const glue::Layout* layout);

/// Whether they are the same, or two that start alike and whose addresses the kernel compares.
bool areComparable(const glue::Kernel& kernel, const glue::Layout* one, const glue::Layout* other);

/// Whether the kernel orders one of the ranges against another argument's. That holds only within one upload.
bool hasOrderedRanges(const Snapshot& snapshot);

/// Whether it compares one with another argument's in any way.
bool hasComparedRanges(const Snapshot& snapshot);

/// The first such range that borders on the footprint, and so would lose an equality with it.
std::optional<Place> findComparedAtBorder(const Snapshot& snapshot, const Footprint& footprint);

/// Whether an upload for this kernel must do more than its layouts say.
inline bool usesAddresses(const glue::Kernel& kernel) {
  return kernel.ordersPointers || !kernel.distances.empty() || !kernel.compared.empty();
}

/// Gives each mark the layout of what else lies there, so that they are placed together.
void adaptMarks(Snapshot& snapshot);

/// Throws if the snapshot has an object in two layouts whose addresses the kernel compares, or cannot keep
/// their order.
void rejectTwoForms(const Snapshot& snapshot);

}  // namespace inlay::runtime
