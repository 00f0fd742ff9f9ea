#include "marshal/resident_state.hpp"

#include <cstdio>
#include <cstring>

#include "fork.hpp"
#include "inlay/error.hpp"
#include "marshal/distances.hpp"
#include "marshal/leaves.hpp"
#include "marshal/paths.hpp"
#include "marshal/uses.hpp"

namespace inlay::detail {

using namespace runtime;

namespace {

std::size_t countObjects(const Snapshot& snapshot) {
  std::size_t count = 0;
  for (const Range& range : snapshot.ranges) {
    // Kernels differ in whether they take the argument itself by address.
    const bool isArgument = range.count == 1 &&
                            snapshot.ranges[range.parent].kind == Range::Kind::Parameter &&
                            range.host == snapshot.ranges[range.parent].host;
    if (range.kind == Range::Kind::Converted && range.element->form == glue::Form::Record && !isArgument)
      count += range.count;
  }
  return count;
}

bool hasSameRanges(const Snapshot& one, const Snapshot& other) {
  const auto keyOf = [](const Range& range) {
    return std::tuple(range.live ? range.host : nullptr, range.count, range.element);
  };
  return std::ranges::equal(one.ranges, other.ranges, {}, keyOf, keyOf) &&
         (one.batches == nullptr ||
          (other.batches != nullptr && one.batches->hasSameObjects(*other.batches)));
}

std::shared_ptr<const ResidentPart> partFor(ResidentPart part, const Snapshot& snapshot, std::size_t position,
                                            std::span<const Mirror> mirrors) {
  const Range& root = *std::ranges::find_if(snapshot.ranges, [&](const Range& range) {
    return range.kind == Range::Kind::Parameter && range.parentOffset == position;
  });
  part.parameter.assign(snapshot.bytes.data() + root.image,
                        snapshot.bytes.data() + root.image + root.deviceSize());
  for (const Mirror& mirror : mirrors) {
    if (mirror.image - root.image < root.deviceSize())
      part.mirrors.push_back({mirror.image - root.image, mirror.offset, mirror.size});
  }
  return std::make_shared<const ResidentPart>(std::move(part));
}

}  // namespace

/// While it lives, the host's objects have what launches have changed.
class ResidentState::Loan {
 public:
  explicit Loan(ResidentState& state) : journal_(state.earlierChanges_) { journal_.exchange(); }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() { journal_.exchange(); }

  void add(Transfer& transfer) {
    const auto lend = [&](std::byte* host, const std::byte* value, std::size_t size) {
      journal_.keep(host, size);
      std::memcpy(host, value, size);
    };
    transfer.forEachChange(lend, true);
  }

 private:
  Journal& journal_;
};

ResidentState::~ResidentState() {
  if (unfetched_.empty()) return;
  try {
    const DelayFork delay;
    download();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "inlay: error: the changes in a Resident are lost, as it is destroyed: %s\n",
                 error.what());
  }
}

bool ResidentState::has(PartKey key) {
  const std::scoped_lock lock(mutex_);
  return parts_.contains(key);
}

// The container may have grown since the launch that made the view.
HostArgument ResidentState::currentArgument(Root& root) const {
  HostArgument argument = root.argument;
  if (argument.viewSize != 0) argument.value = static_cast<const void*>(root.view.data());
  if (!root.isOfElements) return argument;
  const ResidentElements elements = elements_(graph_);
  root.view[0] = argument.data = elements.data;
  std::memcpy(static_cast<void*>(&root.view[1]), &elements.count, sizeof(elements.count));
  argument.bytes = elements.bytes;
  return argument;
}

Snapshot ResidentState::walk(Root& root) const {
  std::vector<HostArgument> arguments(root.kernel->arguments.size());
  arguments[root.position] = currentArgument(root);
  return takeSnapshotOfResidents(*root.entry, *root.kernel, arguments, wanted_);
}

Snapshot ResidentState::walkAll(const glue::Kernel& merged) {
  std::vector<HostArgument> arguments;
  arguments.reserve(roots_.size());
  for (Root& root : roots_) arguments.push_back(currentArgument(root));
  return takeSnapshotOfResidents(*roots_.back().entry, merged, arguments, wanted_);
}

ResidentState::Facts ResidentState::examine(const Snapshot& snapshot) {
  if (!snapshot.problem.empty()) throw Error(snapshot.problem);
  for (const RangeId id : snapshot.uploads) {
    if (isWritable_ || !snapshot.ranges[id].written) continue;
    throw Error("the kernel writes '" + spell(snapshot, writerOf(snapshot, id)) +
                "', but the Resident was made from a const object; make it from one that is not const");
  }
  rejectLostDistances(snapshot, true);
  snapshot.writes ? rejectOverlaps(snapshot, place(snapshot, PlainRanges::Move)) : rejectTwoForms(snapshot);
  return {{.owner = this,
           .upload = {},
           .parameter = {},
           .mirrors = {},
           .overlap = snapshot.writes ? findOverlap(snapshot) : "",
           .writes = snapshot.writes,
           .relinks = snapshot.relinks,
           .isCompared = hasComparedRanges(snapshot),
           .isOrdered = hasOrderedRanges(snapshot)},
          countObjects(snapshot)};
}

ResidentState::Part ResidentState::obtain(Root root) {
  const std::scoped_lock lock(mutex_);
  const PartKey key = root.key();
  const auto found = parts_.find(key);
  if (found != parts_.end() && (found->second == nullptr || !found->second->upload->isOutdated))
    return found->second;
  parts_.erase(key);
  std::memcpy(static_cast<void*>(root.view.data()), root.argument.value, root.argument.viewSize);
  root.isOfElements =
      root.argument.viewSize != 0 && root.view[0] == elements_(graph_).data &&
      (root.argument.viewSize > sizeof(void*) || root.argument.given != HostArgument::Given::Value);

  rejectStaleChanges();
  Loan loan(*this);
  if (tracked_ != nullptr && !unfetched_.empty()) {
    loan.add(*tracked_->tracking->transfer);
    hasLentPointers_ |= tracked_->tracking->snapshot.relinks;
  }
  Snapshot own = walk(root);
  if (!own.matches) return parts_[key] = nullptr;
  Facts facts = examine(own);
  if (own.writes || !roots_.empty()) {
    parts_.clear();
    tracked_ = nullptr;
    std::erase_if(roots_, [&](const Root& other) { return other.key() == key; });
    roots_.push_back(root);
  }
  if (roots_.size() > 1) {
    own = {};
    if (uploadTogether(facts)) return parts_.at(key);
    if (!std::exchange(hasWarned_, true) && roots_.size() > 1) {
      std::fprintf(stderr,
                   "inlay: note: '%s' and '%s' cannot share the upload of a Resident, so it is made again "
                   "between them\n",
                   roots_.front().entry->name, root.entry->name);
    }
    roots_ = {root};
    own = walk(root);
  }
  uploadAlone(root, std::move(own), std::move(facts));
  return parts_.at(key);
}

// Plain arrays are copied on the CPU too, so that both devices ignore later changes.
void ResidentState::uploadAlone(const Root& root, Snapshot snapshot, Facts facts) {
  auto tracking = roots_.empty() ? nullptr : std::make_unique<Tracking>();
  Snapshot& kept = tracking != nullptr ? tracking->snapshot = std::move(snapshot) : snapshot;
  facts.part.upload = makeUpload(kept, place(kept, PlainRanges::Move), std::move(tracking));
  if (!roots_.empty()) tracked_ = facts.part.upload;
  parts_[root.key()] = partFor(std::move(facts.part), kept, root.position, {});
}

bool ResidentState::uploadTogether(Facts ofLast) {
  std::vector<Facts> facts;
  for (std::size_t i = 0; i + 1 < roots_.size();) {
    try {
      if (const Snapshot own = walk(roots_[i]); own.matches) facts.push_back(examine(own));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): its own next launch reports that
    }
    facts.size() > i ? void(++i) : void(roots_.erase(roots_.begin() + static_cast<std::ptrdiff_t>(i)));
  }
  facts.push_back(std::move(ofLast));
  if (roots_.size() == 1) return false;

  auto tracking = std::make_unique<Tracking>();
  for (const Root& root : roots_) {
    tracking->arguments.emplace_back(root.declared()).layout =
        tracking->layouts.add(*root.declared().layout, *root.entry->module);
    tracking->kernel.ordersPointers |= root.kernel->ordersPointers;
    if (!root.kernel->distances.empty()) tracking->kernel.distances = root.kernel->distances;
  }
  tracking->kernel.arguments = tracking->arguments;
  const auto comparesTwoForms = [&](const Root& root) {
    return std::ranges::any_of(root.kernel->compared,
                               [&](glue::Forms forms) { return tracking->layouts.keepsApart(forms); });
  };
  if (tracking->layouts.mayComeToConflict() || std::ranges::any_of(roots_, comparesTwoForms)) return false;
  Snapshot& snapshot = tracking->snapshot = walkAll(tracking->kernel);
  const auto missesObjects = [&](const Facts& own) { return own.objects < countObjects(snapshot); };
  if (!snapshot.matches || !snapshot.problem.empty() ||
      (tracking->layouts.sharesAssignedPointers() && std::ranges::any_of(facts, missesObjects)))
    return false;
  Placement placement = place(snapshot, PlainRanges::Move);
  std::vector<Mirror> mirrors;
  try {
    rejectOverlaps(snapshot, placement, &mirrors);
  } catch (const Error&) {
    return false;
  }
  tracked_ = makeUpload(snapshot, std::move(placement), std::move(tracking));
  for (std::size_t i = 0; i < roots_.size(); ++i) {
    facts[i].part.upload = tracked_;
    parts_[roots_[i].key()] = partFor(std::move(facts[i].part), snapshot, i, mirrors);
  }
  return true;
}

void ResidentState::want(const void* object) {
  const std::scoped_lock lock(mutex_);
  wanted_.insert(object);
}

void ResidentState::noteWrites(const ResidentPart& part, PartKey key, const char* entry) {
  const std::scoped_lock lock(mutex_);
  if (part.upload != tracked_)
    throw Error("'" + std::string(entry) + "' writes a Resident that another thread is using");
  auto& [root, changes] = unfetched_[key];
  if (changes != nullptr && changes->footprint == tracked_->footprint) return;
  root = *std::ranges::find(roots_, key, &Root::key);
  announce(changes = std::make_shared<const Unfetched>(Unfetched{tracked_->footprint, this, entry}));
}

/// Throws if a change belongs in memory that the graph no longer has, which may have been freed.
void ResidentState::rejectStaleChanges() {
  // With other pointers than the host's, a kernel may have got to objects that no walk of the host's finds.
  if (unfetched_.empty() || hasLentPointers_) return;
  Tracking* tracking = tracked_ != nullptr ? tracked_->tracking.get() : nullptr;
  const auto isTracked = [&](const auto& entry) {
    return std::ranges::count(roots_, entry.first, &Root::key) != 0;
  };
  Coverage reached;
  const auto cover = [&](const Snapshot& snapshot) {
    for (const Range& range : snapshot.ranges)
      forEachStretch(snapshot, range,
                     [&](std::uintptr_t begin, std::uintptr_t end) { reached.add(begin, end); });
  };
  if (tracking != nullptr) {
    const Snapshot now = tracking->arguments.empty() ? walk(roots_.front()) : walkAll(tracking->kernel);
    if (hasSameRanges(tracking->snapshot, now) && std::ranges::all_of(unfetched_, isTracked)) return;
    cover(now);
  }
  for (auto& [key, changes] : unfetched_) cover(walk(changes.first));
  const auto check = [&](std::uintptr_t address) {
    if (reached.contains(address, address + 1)) return;
    throw Error(
        "'" + std::string(unfetched_.begin()->second.second->writer) +
        "' has changed an object of a Resident that the host has since moved or removed; call download() "
        "before such a change, or discard() to drop what launches have changed");
  };
  earlierChanges_.forEachAddress(check);
  if (tracking != nullptr) {
    tracking->transfer->forEachChange([&](std::byte* host, const std::byte*,
                                          std::size_t) { check(reinterpret_cast<std::uintptr_t>(host)); },
                                      false);
  }
}

void ResidentState::download() {
  const std::scoped_lock lock(mutex_);
  if (unfetched_.empty()) return;
  rejectStaleChanges();
  const Loan loan(*this);
  if (tracked_ != nullptr) {
    tracked_->tracking->transfer->forEachChange(
        [](std::byte* host, const std::byte* value, std::size_t size) { std::memcpy(host, value, size); },
        true);
  }
  earlierChanges_.clear();
  for (const auto& [key, changes] : unfetched_) outdateResidents(*changes.second->footprint, tracked_.get());
  unfetched_.clear();
  hasLentPointers_ = false;
}

void ResidentState::refresh() {
  const std::scoped_lock lock(mutex_);
  if (!unfetched_.empty()) {
    throw Error("refresh() would lose what '" + std::string(unfetched_.begin()->second.second->writer) +
                "' has changed in the Resident; call download() first, or discard() to drop the changes");
  }
  discard();
}

// The roots stay, so that the next upload serves all of their kernels at once.
void ResidentState::discard() {
  const std::scoped_lock lock(mutex_);
  parts_.clear();
  tracked_ = nullptr;
  wanted_.clear();
  earlierChanges_.clear();
  unfetched_.clear();
  hasLentPointers_ = false;
}

std::shared_ptr<ResidentState> makeResidentState(const void* graph, ResidentElements (*elements)(const void*),
                                                 bool isWritable) {
  return std::make_shared<ResidentState>(graph, elements, isWritable);
}

void refresh(ResidentState& state) {
  const DelayFork delay;
  state.refresh();
}

void download(ResidentState& state) {
  const DelayFork delay;
  state.download();
}

void discard(ResidentState& state) {
  const DelayFork delay;
  state.discard();
}

}  // namespace inlay::detail
