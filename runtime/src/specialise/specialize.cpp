#include "inlay/specialize.hpp"

#include "fork.hpp"
#include "inlay/error.hpp"
#include "launch/registry.hpp"
#include "launch/specialization.hpp"
#include "marshal/compared.hpp"
#include "marshal/distances.hpp"
#include "marshal/leaves.hpp"
#include "marshal/mismatches.hpp"
#include "marshal/paths.hpp"
#include "marshal/resident_upload.hpp"
#include "marshal/residents.hpp"
#include "specialise/fixed_graph.hpp"
#include "specialise/originals.hpp"
#include "specialise/specialised_code.hpp"

namespace inlay::detail {
namespace {

using namespace runtime;

/// The kernel for one variant whose bindings the leading arguments fit.
struct Variant {
  const glue::Kernel* generic;
  std::vector<std::vector<std::byte>> images;
  Originals originals;
  std::shared_ptr<const SpecialisedCode> code = {};
  std::vector<std::byte> table = {};
  DeviceMemory graph = {};                     // if some of it stays data
  std::optional<Footprint> comparedWith = {};  // the host's objects, if it compares addresses with theirs
  bool isOrdered = false;                      // as hasOrderedRanges says of the leading arguments
};

/// An extent can still read it after the call.
bool isKept(const glue::Argument& argument) {
  return argument.layout != nullptr &&
         (argument.layout->form == glue::Form::Bytes || argument.layout->form == glue::Form::Constant);
}

class SpecialisedEntry final : public Specialization {
 public:
  SpecialisedEntry(const glue::EntryPoint& entry, std::span<const HostArgument> leading) : entry_(entry) {
    if (entry.kernels.empty()) throw Error("'" + std::string(entry.name) + "' has no kernel");
    if (entry.kernels.front().portable.empty()) {
      refuse(
          "its glue has no tree for that; add SPECIALIZE to the inlay_add_kernels that lists its source, or "
          "pass --specialize to inlay");
    }
    const std::span declared = entry.kernels.front().arguments;
    for (std::size_t i = 0; i < leading.size(); ++i) {
      const auto* const value = static_cast<const std::byte*>(leading[i].value);
      values_.emplace_back(value, value + (isKept(declared[i]) ? declared[i].layout->hostSize : 0));
    }
    std::vector<HostArgument> arguments(leading.begin(), leading.end());
    for (HostArgument& argument : arguments) argument.resident = nullptr;
    rejectExtentsAcross(arguments, 0);
    arguments.resize(declared.size(), {.given = HostArgument::Given::Later});

    // The later arguments choose among those that fit.
    for (const glue::Kernel& kernel : entry.kernels) {
      if (Snapshot snapshot = takeSnapshotOfEach(entry, kernel, arguments); snapshot.matches)
        add(std::move(snapshot));
    }
    if (variants_.empty()) throw Error(describeMismatches(entry, arguments));
    const glue::EntryPoint& first = variants_.front().code->entry();
    if (first.kernels[0].supplied.empty()) loadKernel(first, first.kernels[0], {});
  }

  const std::string& source() const { return variants_.front().code->text(); }

  std::size_t leadingCount() const override { return values_.size(); }

  Scratch<HostArgument> withLeading(std::span<const HostArgument> later) const override {
    rejectExtentsAcross(later, values_.size());
    Scratch<HostArgument> all;
    all.reserve(values_.size() + later.size());
    for (const std::vector<std::byte>& value : values_)
      all.push_back({.value = value.data(), .fixedBy = this});
    all.insert(all.end(), later.begin(), later.end());
    return all;
  }

  const std::vector<std::byte>* imageOf(const glue::Kernel& generic, std::size_t position) const override {
    const auto variant = std::ranges::find(variants_, &generic, &Variant::generic);
    return variant != variants_.end() ? &variant->images[position] : nullptr;
  }

  Code codeFor(const Snapshot& snapshot) const override {
    const Variant& variant = *std::ranges::find(variants_, snapshot.kernel, &Variant::generic);
    rejectWrittenOriginals(snapshot, variant.originals);
    if (variant.comparedWith) rejectSharing(snapshot, *variant.comparedWith);
    if (variant.isOrdered) rejectLostOrder(snapshot);
    return {&variant.code->entry(), variant.table.data()};
  }

 private:
  [[noreturn]] void refuse(const std::string& why) const {
    throw Error("cannot specialize '" + std::string(entry_.name) + "': " + why);
  }

  /// `arguments` are the leading ones, or else all that follow them, from `first` on.
  void rejectExtentsAcross(std::span<const HostArgument> arguments, std::size_t first) const {
    const std::span declared = entry_.kernels.front().arguments;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i].given != HostArgument::Given::Value) continue;
      for (const std::size_t named : declared[first + i].namedByExtent) {
        if (first == 0 ? named < arguments.size() : named >= first || isKept(declared[named])) continue;
        throw Error("the extent of '" + std::string(entry_.name) + "." + declared[first + i].name +
                    "' needs '" + declared[named].name +
                    "', but inlay::specialize takes only one of the two; pass a vector, " +
                    "an array or a span for the pointer");
      }
    }
  }

  void add(Snapshot snapshot) {
    if (!snapshot.problem.empty()) throw Error(snapshot.problem);
    for (RangeId id = 0; id < snapshot.ranges.size(); ++id) {
      if (!snapshot.ranges[id].written) continue;
      refuse("it writes '" + spell(snapshot, writerOf(snapshot, id)) +
             "', or other objects of its class; specialize only for the arguments before that, or use "
             "inlay::launch");
    }
    if (snapshot.relinks)
      refuse(
          "it may make a pointer of the host's lead into its copy of these arguments; store an index, or use "
          "inlay::launch");
    rejectResidentOverlaps(snapshot);
    rejectLostDistances(snapshot, false);

    const glue::Kernel& generic = *snapshot.kernel;
    Originals originals(snapshot);
    const bool isOrdered = hasOrderedRanges(snapshot);
    FixedGraph graph(std::move(snapshot), values_.size());
    SpecialisedKernel made;
    try {
      made = translateSpecialised(generic.portable, graph.live());
    } catch (const std::runtime_error& error) {
      refuse(error.what());
    }
    Variant& variant = variants_.emplace_back(Variant{&generic, graph.images(), std::move(originals)});
    variant.table = made.table;
    if (made.comparesWithLater) variant.comparedWith = graph.footprint();
    variant.isOrdered = isOrdered && made.comparesWithLater;
    if (made.needsGraph) variant.graph = graph.upload();
    variant.code = SpecialisedCode::obtain(entry_, generic, values_.size(), std::move(made));
  }

  void rejectWrittenOriginals(const Snapshot& snapshot, const Originals& originals) const {
    const auto reject = [&](const std::string& what) {
      throw Error("'" + std::string(entry_.name) + "' writes '" + what +
                  "', which looks like part of what it was specialized for, so the kernel would read a stale "
                  "copy; use inlay::launch, or if that has been freed, keep it until the call");
    };
    if (const std::optional<RangeId> id = originals.findWritten(snapshot))
      reject(spell(snapshot, writerOf(snapshot, snapshot.rootOf(*id))));
    if (const std::optional<std::size_t> position = originals.findWrittenResident(snapshot))
      reject(std::string(entry_.name) + "." + snapshot.kernel->arguments[*position].name);
  }

  // The kernel has copies, which would compare as other objects.
  void rejectSharing(const Snapshot& snapshot, const Footprint& fixed) const {
    const auto reject = [&](const std::string& what) {
      throw Error("'" + std::string(entry_.name) + "' compares addresses, and " + what +
                  " lies where an object did that it was specialized for; compare an index or a name, or " +
                  "if that is an argument, specialize for it too");
    };
    const auto rejectPlace = [&](Place place) { reject(std::string("'") + spell(snapshot, place) + "'"); };
    for (RangeId id = 0; id < snapshot.ranges.size(); ++id) {
      const Range& range = snapshot.ranges[id];
      if (range.kind != Range::Kind::Plain && range.kind != Range::Kind::Converted) continue;
      const auto check = [&](std::uintptr_t begin, std::uintptr_t end) {
        if (fixed.overlaps(begin, std::max(end, begin + 1)) ||
            (!range.isBatch && (fixed.shares(range) || fixed.meets(range))))
          rejectPlace(snapshot.originOf(id));
      };
      forEachStretch(snapshot, range, check);
    }
    if (const std::optional<Place> place = findComparedAtBorder(snapshot, fixed)) rejectPlace(*place);
    for (const auto& resident : snapshot.residents) {
      const Footprint* footprint = resident != nullptr ? resident->upload->footprint.get() : nullptr;
      if (footprint != nullptr && (footprint->overlaps(fixed) || footprint->shares(fixed) ||
                                   footprint->meets(fixed) || footprint->borders(fixed)))
        reject("part of a Resident");
    }
  }

  void rejectLostOrder(const Snapshot& later) const {
    const auto isOrdered = [](const auto& part) { return part != nullptr && part->isOrdered; };
    if (!hasOrderedRanges(later) && !later.ordersResident && std::ranges::none_of(later.residents, isOrdered))
      return;
    throw Error(
        "'" + std::string(entry_.name) +
        "' compares an address that it was specialized for by '<' with one from a later "
        "argument, and the device does not keep their order; compare indices, or specialize for both");
  }

  const glue::EntryPoint& entry_;
  std::vector<std::vector<std::byte>> values_;  // of the leading arguments; empty unless one is kept
  std::vector<Variant> variants_;
};

}  // namespace

SharedSpecialization specialize(const glue::EntryKey& key, std::span<const HostArgument> leading) {
  const DelayFork delay;
  return new SpecialisedEntry(findEntryPoint(key), leading);
}

std::string sourceOf(const SharedSpecialization& kernel) {
  return static_cast<const SpecialisedEntry*>(kernel.get())->source();
}

}  // namespace inlay::detail
