// A class may have another layout along each path, but an object whose address is compared needs one address.
#pragma once

#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// Whether they are the same, or two layouts of a class whose addresses the kernel compares.
bool areComparable(const glue::Kernel& kernel, const glue::Layout* one, const glue::Layout* other);

/// Whether the kernel orders one of the ranges against another argument's. That holds only within one upload.
bool hasOrderedRanges(const Snapshot& snapshot);

/// Gives each mark the layout of what else lies there, so that they are placed together.
void adaptMarks(Snapshot& snapshot);

/// Throws if the snapshot has an object in two layouts whose addresses the kernel compares.
void rejectTwoForms(const Snapshot& snapshot);

}  // namespace inlay::runtime
