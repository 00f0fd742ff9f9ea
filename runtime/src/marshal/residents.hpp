// The part that Residents take in a launch.
#pragma once

#include <optional>

#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// Finds or makes the kernel's upload of each Resident. Gives none if it finds that the kernel does not
/// match.
std::optional<ResidentUploads> uploadResidents(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                                               std::span<const detail::HostArgument> arguments);

/// Another argument that lies where a Resident's data did may be a new object there. This marks the uploads
/// for which that may be so, to be made again, and returns whether there are any.
bool findOutdatedResidents(const Snapshot& snapshot, std::span<const detail::HostArgument> arguments);

/// Marks likewise each upload whose host memory this launch may have written.
void outdateResidents(const Snapshot& snapshot);

/// Throws if another argument writes into a Resident, or holds a second copy of objects that are in one.
void rejectResidentOverlaps(const Snapshot& snapshot);

}  // namespace inlay::runtime
