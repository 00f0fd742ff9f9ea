// The part that Residents take in a launch.
#pragma once

#include <optional>

#include "marshal/snapshot.hpp"

namespace inlay::runtime {

/// Finds or makes the kernel's upload of each Resident. Gives none if it finds that the kernel does not
/// match.
std::optional<ResidentParts> uploadResidents(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                                             std::span<const detail::HostArgument> arguments);

/// Another argument that lies where a Resident's data did may be a new object there. This marks the uploads
/// for which that may be so, to be made again, and returns whether there are any.
bool findOutdatedResidents(const Snapshot& snapshot, std::span<const detail::HostArgument> arguments);

/// Throws if the device would hold something twice that a kernel writes or compares: because another argument
/// overlaps a Resident, or because the launch uses host memory whose changes have not been downloaded.
void rejectResidentOverlaps(const Snapshot& snapshot);

bool writesResidents(const Snapshot& snapshot);
/// Before the kernel starts.
void noteResidentWrites(const Snapshot& snapshot);

}  // namespace inlay::runtime
