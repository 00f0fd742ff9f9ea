#include "marshal/residents.hpp"

#include <algorithm>
#include <cstring>

#include "inlay/error.hpp"
#include "marshal/compared.hpp"
#include "marshal/leaves.hpp"
#include "marshal/paths.hpp"
#include "marshal/resident_state.hpp"
#include "marshal/upload.hpp"

namespace inlay::runtime {
namespace {

/// Whether the upload still has what the host has, wherever the snapshot's ranges lie in it.
bool isCurrent(const ResidentUpload& upload, const Snapshot& snapshot) {
  const auto addressOf = [&](RangeId id) {
    return snapshot.ranges[id].kind != Range::Kind::Buffer
               ? upload.addressOf(snapshot.ranges[id], *snapshot.kernel)
               : nullptr;
  };
  Scratch<std::byte> images = snapshot.bytes;
  resolveLinks(snapshot, images, addressOf);
  const std::scoped_lock lock(upload.mutex);
  return std::ranges::all_of(snapshot.uploads, [&](RangeId id) {
    const Range& range = snapshot.ranges[id];
    const std::byte* resident = range.deviceSize() != 0 ? addressOf(id) : nullptr;
    if (resident == nullptr) return true;
    if (!device().isHost()) {
      if (upload.copy.empty()) {
        std::vector<std::byte> copy(upload.memory.size());
        upload.memory.download(0, copy.data(), copy.size());
        upload.copy = std::move(copy);
      }
      resident = &upload.copy[resident - upload.memory.address()];
    }
    return std::memcmp(resident, range.isPlain() ? range.host : &images[range.image], range.deviceSize()) ==
           0;
  });
}

std::string spellStart(const Snapshot& snapshot, RangeId id) {
  return spell(snapshot,
               snapshot.ranges[id].kind == Range::Kind::Parameter ? Place{id, 0} : snapshot.originOf(id));
}

std::string nameOf(const Snapshot& snapshot, std::size_t position) {
  return "the Resident '" + std::string(snapshot.entry->name) + "." +
         snapshot.kernel->arguments[position].name + "'";
}

/// Remembers it, since the test may take as long as an upload. It is stricter if the kernel `compares`.
template <class Test>
bool isSeparate(const ResidentUpload& upload, const std::shared_ptr<const void>& other, const Test& overlaps,
                bool compares = false) {
  const std::scoped_lock lock(upload.mutex);
  if (const auto known = upload.separate.find(other);
      known != upload.separate.end() && (known->second || !compares))
    return true;
  if (overlaps()) return false;
  std::erase_if(upload.separate, [](const auto& known) { return known.first.expired(); });
  upload.separate[other] = compares;
  return true;
}

bool usesWritten(const Snapshot& snapshot, const Range& range, const Footprint& footprint) {
  bool found = false;
  if (range.kind == Range::Kind::Buffer) return false;
  forEachStretch(snapshot, range, [&](std::uintptr_t begin, std::uintptr_t end) {
    found = found || footprint.writes(begin, end);
  });
  return found;
}

bool writesInto(const Snapshot& snapshot, RangeId id, const Footprint& footprint) {
  const Range& range = snapshot.ranges[id];
  return range.kind != Range::Kind::Buffer && snapshot.comesBack(id) &&
         footprint.overlaps(range.begin(), range.end());
}

bool liesPartlyIn(const Range& range, const Footprint& footprint) {
  return (range.kind == Range::Kind::Plain || range.kind == Range::Kind::Converted) &&
         footprint.shares(range);
}

bool isOverlapped(const Snapshot& snapshot, const Footprint& footprint) {
  for (RangeId id = 0; id < snapshot.ranges.size(); ++id) {
    if (writesInto(snapshot, id, footprint) || liesPartlyIn(snapshot.ranges[id], footprint)) return true;
  }
  return findComparedAtBorder(snapshot, footprint).has_value();
}

void rejectOverlapsWith(const Snapshot& snapshot, std::size_t position) {
  const ResidentUpload& upload = *snapshot.residents[position]->upload;
  const Footprint& footprint = *upload.footprint;
  for (RangeId id = 0; id < snapshot.ranges.size(); ++id) {
    const Range& range = snapshot.ranges[id];
    if (writesInto(snapshot, id, footprint)) {
      throw Error("the kernel may write '" + spell(snapshot, writerOf(snapshot, id)) + "', which overlaps " +
                  nameOf(snapshot, position) +
                  "; reach it through the Resident, as by an index, or pass separate memory");
    }
    if (upload.tracking != nullptr &&
        (usesWritten(snapshot, range, footprint) ||
         (range.kind == Range::Kind::Converted && footprint.overlaps(range.begin(), range.end())))) {
      throw Error("'" + spellStart(snapshot, id) + "' lies in " + nameOf(snapshot, position) +
                  ", which kernels write; reach it through the Resident, as by an index");
    }
    if (liesPartlyIn(range, footprint)) {
      throw Error("'" + spell(snapshot, snapshot.originOf(id)) + "' lies partly in " +
                  nameOf(snapshot, position) +
                  ", so the device would hold some elements twice; make it part of the Resident");
    }
    if (upload.meets(range, *snapshot.kernel)) {
      throw Error(
          "the kernel compares the address of '" + spellStart(snapshot, id) + "' with one in " +
          nameOf(snapshot, position) +
          ", but binds or uses the two differently; reach it through the Resident, or compare an index");
    }
  }
  if (const std::optional<Place> place = findComparedAtBorder(snapshot, footprint)) {
    throw Error(
        "the kernel compares the address of '" + spell(snapshot, *place) + "' with one in " +
        nameOf(snapshot, position) +
        ", which shares a container or the end of an array with it, but the device keeps the two apart; "
        "reach it through the Resident, or pass an index");
  }
}

void rejectSharing(const Snapshot& snapshot, std::size_t first, std::size_t second) {
  const ResidentPart& one = *snapshot.residents[first];
  const ResidentPart& other = *snapshot.residents[second];
  const Footprint& these = *one.upload->footprint;
  const Footprint& those = *other.upload->footprint;
  if (one.relinks && other.relinks) {
    throw Error("the kernel may make a pointer lead from " + nameOf(snapshot, first) + " to " +
                nameOf(snapshot, second) + " or back; put both into one Resident");
  }
  const bool areReadAlike = one.upload == other.upload && !one.writes && !other.writes;
  const bool compares = !snapshot.kernel->compared.empty() || (one.isCompared && other.isCompared);
  const auto overlaps = [&] {
    return these.shares(those) || these.writes(those) || those.writes(these) ||
           ((compares || one.upload->isMerged() || other.upload->isMerged()) && these.meets(those)) ||
           (compares && (these.overlaps(those) || these.borders(those)));
  };
  if (areReadAlike ||
      (one.upload != other.upload && isSeparate(*one.upload, other.upload, overlaps, compares)))
    return;
  throw Error(nameOf(snapshot, first) + " shares objects with " + nameOf(snapshot, second) +
              (one.writes || other.writes ? ", which the kernel writes; pass separate memory"
                                          : ", so the device would hold them twice; pass the one that points "
                                            "into the other as an ordinary argument"));
}

void rejectUnfetched(const Snapshot& snapshot, const std::shared_ptr<const Unfetched>& changes) {
  const auto reject = [&](const std::string& what) {
    throw Error(what + " is in a Resident that '" + changes->writer +
                "' has changed on the device; call download() on that Resident first, or launch with it");
  };
  for (RangeId id = 0; id < snapshot.ranges.size(); ++id) {
    if (usesWritten(snapshot, snapshot.ranges[id], *changes->footprint))
      reject("'" + spellStart(snapshot, id) + "'");
  }
  for (std::size_t i = 0; i < snapshot.residents.size(); ++i) {
    const ResidentPart* part = snapshot.residents[i].get();
    if (part != nullptr && part->owner != changes->owner && !isSeparate(*part->upload, changes, [&] {
          return changes->footprint->writes(*part->upload->footprint);
        }))
      reject("part of " + nameOf(snapshot, i));
  }
}

void rejectLostOrder(const Snapshot& snapshot) {
  const ResidentUpload* ordered = nullptr;
  bool areApart = hasOrderedRanges(snapshot);
  for (std::size_t i = 0; i < snapshot.residents.size(); ++i) {
    const ResidentPart* part = snapshot.residents[i].get();
    if (part == nullptr || (!part->isOrdered && !snapshot.ordersResident)) continue;
    areApart |= ordered != nullptr && ordered != part->upload.get();
    ordered = part->upload.get();
    if (areApart) {
      throw Error(
          "the kernel compares an address in " + nameOf(snapshot, i) +
          " by '<' with one outside it, and the device does not keep their order; compare indices, or "
          "launch without the Resident");
    }
  }
}

}  // namespace

std::optional<ResidentParts> uploadResidents(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                                             std::span<const detail::HostArgument> arguments) {
  ResidentParts uploads;
  bool othersMatch = false;
  for (std::size_t i = 0; i < std::min(arguments.size(), kernel.arguments.size()); ++i) {
    detail::ResidentState* resident = arguments[i].resident;
    const glue::Layout* layout = kernel.arguments[i].layout;
    if (resident == nullptr || layout == nullptr) continue;
    // A graph is not uploaded for a variant that the other arguments rule out.
    if (!othersMatch && !resident->has(keyOf(kernel, i))) {
      othersMatch = takeSnapshot(entry, kernel, arguments).matches;
      if (!othersMatch) return std::nullopt;
    }
    uploads.resize(arguments.size());
    uploads[i] = resident->obtain({&entry, &kernel, i, arguments[i]});
    if (uploads[i] == nullptr) return std::nullopt;
    // A Resident that is passed twice may have been uploaded again just now.
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      if (uploads[earlier] != nullptr && arguments[earlier].resident == resident)
        uploads[earlier] = resident->obtain({&entry, &kernel, earlier, arguments[earlier]});
    }
  }
  return uploads;
}

bool findOutdatedResidents(const Snapshot& snapshot, std::span<const detail::HostArgument> arguments) {
  if (snapshot.residents.empty()) return false;
  std::optional<Snapshot> others;
  if (snapshot.leadsIntoResident) others = takeSnapshot(*snapshot.entry, *snapshot.kernel, arguments);
  bool found = false;
  for (const auto& part : snapshot.residents) {
    if (part == nullptr) continue;
    const ResidentUpload* upload = part->upload.get();
    if (!isOverlapped(snapshot, *upload->footprint) &&
        (!others || (others->matches && isCurrent(*upload, *others))))
      continue;
    upload->isOutdated = found = true;
    for (const Range& range : snapshot.ranges) {
      if (liesPartlyIn(range, *upload->footprint) && upload->footprint->marks(range))
        part->owner->want(range.host);
    }
  }
  return found;
}

void rejectResidentOverlaps(const Snapshot& snapshot) {
  const ResidentParts& parts = snapshot.residents;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i] == nullptr) continue;
    rejectOverlapsWith(snapshot, i);
    if (parts[i]->relinks && snapshot.relinks) {
      throw Error("the kernel may make a pointer lead between " + nameOf(snapshot, i) +
                  " and another argument, which does not stay on the device; put both into the Resident");
    }
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      if (parts[earlier] != nullptr) rejectSharing(snapshot, earlier, i);
    }
  }
  rejectLostOrder(snapshot);
  for (const auto& changes : allUnfetched()) rejectUnfetched(snapshot, changes);
}

bool writesResidents(const Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.residents,
                             [](const auto& part) { return part != nullptr && part->writes; });
}

void noteResidentWrites(const Snapshot& snapshot) {
  for (std::size_t i = 0; i < snapshot.residents.size(); ++i) {
    const ResidentPart* part = snapshot.residents[i].get();
    if (part != nullptr && part->writes)
      part->owner->noteWrites(*part, keyOf(*snapshot.kernel, i), snapshot.entry->name);
  }
}

}  // namespace inlay::runtime
