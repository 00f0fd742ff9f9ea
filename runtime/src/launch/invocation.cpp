#include "launch/invocation.hpp"

#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>

#include "inlay/error.hpp"
#include "kernel_table.hpp"
#include "launch/order.hpp"
#include "marshal/distances.hpp"
#include "marshal/overlaps.hpp"
#include "marshal/resident_upload.hpp"
#include "marshal/residents.hpp"
#include "marshal/selection.hpp"

namespace inlay::runtime {
namespace {

Snapshot snapshotFor(const glue::EntryPoint& entry, std::span<const detail::HostArgument> arguments,
                     std::size_t resultSize) {
  Scratch<detail::HostArgument> withGlobals;
  if (!entry.globals.empty()) {
    withGlobals.assign(arguments.begin(), arguments.end());
    for (const auto addressOfGlobal : entry.globals) withGlobals.push_back({addressOfGlobal()});
    arguments = withGlobals;
  }
  Snapshot snapshot = selectKernel(entry, arguments);
  if (snapshot.kernel->resultSize != resultSize)
    throw Error("the kernel of '" + std::string(entry.name) + "' was made for another return type");
  return snapshot;
}

Placement checkedPlacement(const Snapshot& snapshot, bool isWatched) {
  using enum PlainRanges;
  Placement placement = place(snapshot, isWatched ? MoveApart : device().isHost() ? Stay : Move);
  rejectResidentOverlaps(snapshot);
  rejectLostDistances(snapshot, false);
  rejectOverlaps(snapshot, placement);
  return placement;
}

Build buildFor(const Snapshot& snapshot, const glue::Kernel& kernel, bool isWatched) {
  if (isWatched) return Build::Watched;
  return kernel.restricts && !device().isHost() && writesSharedMemory(snapshot) ? Build::ForOverlaps
                                                                                : Build::Plain;
}

/// A type's alignment divides its size.
std::size_t alignmentFor(std::size_t size) { return size & -size; }

std::string describeFailure(const glue::EntryPoint& entry, int site) {
  const auto& failures = entry.module->failures;
  if (site >= 1 && std::cmp_less_equal(site, failures.size())) return failures[site - 1];
  if (entry.module->standaloneKernel != nullptr) {
    return "kernel '" + std::string(entry.name) + "' in " + entry.module->name + " reached INLAY_FAIL(" +
           std::to_string(site) + ")";
  }
  return "'" + std::string(entry.name) + "' failed at the unknown site " + std::to_string(site);
}

}  // namespace

Invocation::Invocation(const glue::EntryKey& key, const Grid* grid,
                       std::span<const detail::HostArgument> arguments, std::size_t resultSize,
                       std::span<const Body> bodies, bool isWatched)
    : entry_(findEntryPoint(key)),
      timing_(entry_.name),
      specialized_(arguments.empty() ? nullptr : arguments[0].fixedBy),
      snapshot_(snapshotFor(entry_, arguments, resultSize)),
      code_(specialized_.get() != nullptr ? specialized_.get()->codeFor(snapshot_)
                                          : detail::Specialization::Code{snapshot_.entry, nullptr}),
      kernel_(specialized_.get() != nullptr ? code_.entry->kernels[0] : *snapshot_.kernel),
      geometry_(geometryFor(kernel_, grid)),
      placement_(checkedPlacement(snapshot_, isWatched)),
      keepsOrder_(mustRunInOrder(snapshot_)),
      loaded_(load(bodies, isWatched)),
      memory_(Space::Device, placement_.size, placement_.alignment),
      transfer_(snapshot_, placement_, memory_.address()),
      result_(Space::Mapped, resultSize, alignmentFor(resultSize)),
      resultAddress_(result_.address()),
      frame_(Space::Device, takesFrame(kernel_) ? std::max(kernel_.frameSize, sizeof(int)) : 0,
             Device::kAlignment) {
  if (kernel_.prints) output_.emplace();
  if (isWatched) surroundings_.emplace(snapshot_, transfer_);
  groups_ = transfer_.groups();
  for (const auto& resident : snapshot_.residents) {
    if (groups_ == nullptr && resident != nullptr) groups_ = resident->upload->groups;
  }
  if (keepsOrder_) groups_ = nullptr;
}

LoadedKernel& Invocation::load(std::span<const Body> bodies, bool isWatched) {
  timing_.begin(Timing::Step::Load);
  LoadedKernel& loaded = loadKernel(*code_.entry, kernel_, bodies, buildFor(snapshot_, kernel_, isWatched));
  timing_.begin(Timing::Step::Upload);
  return loaded;
}

void Invocation::upload(StreamHandle stream) {
  transfer_.copyIn(stream);
  if (Timing::isLogged()) device().wait(stream);
  timing_.begin(Timing::Step::Run);
}

bool Invocation::needsHost() const {
  using enum glue::Sequencing;
  return !kernel_.loops.empty() && (kernel_.sequencing == Guessed || kernel_.sequencing == Queued);
}

bool Invocation::canRunAlone() const {
  return !Timing::isLogged() && !needsHost() && !transfer_.writesHost() && !writesResidents(snapshot_);
}

void Invocation::runKernels(StreamHandle stream, bool isFirstTime) {
  // Memory comes before the session, which waits for the device even after an error.
  if (kernel_.grain != 0)
    stamps_.emplace(transfer_, std::span(frame_.address(), kernel_.frameSize),
                    isFirstTime && kernel_.isRepeatable && !keepsOrder_);
  Phases::Mailbox mailbox;
  const std::unique_ptr<Session> session = loaded_.launchable->begin(stream);
  if (surroundings_) session->watch(*surroundings_);
  if (isFirstTime) upload(stream);
  startKernels(*session, stream, &mailbox);
  siteOfFinished_ = session->finish();
}

void Invocation::run(StreamHandle stream, std::span<std::byte> result) {
  noteResidentWrites(snapshot_);
  runKernels(stream, true);
  if (siteOfFinished_ == 0 && stamps_ && stamps_->isInconclusive()) runKernels(stream, false);
  outdateResidents(snapshot_);  // the CPU device has written in place, even if it has failed
  timing_.begin(Timing::Step::Download);
  conclude(result);
  transfer_.copyBack(stream);
  timing_.log();
}

std::unique_ptr<Marker> Invocation::start(StreamHandle stream) {
  if (kernel_.grain != 0) stamps_.emplace(transfer_, std::span(frame_.address(), kernel_.frameSize), false);
  if (kernel_.canFail)
    site_ = reinterpret_cast<int*>(word_.emplace(Space::Mapped, sizeof(int), alignof(int)).address());
  const std::unique_ptr<Session> session = loaded_.launchable->begin(stream);
  upload(stream);
  if (transfer_.readsHostInPlace()) device().wait(stream);
  startKernels(*session, stream, nullptr);
  timing_.end();
  return session->detach(site_);
}

void Invocation::startKernels(Session& session, StreamHandle stream, Phases::Mailbox* mailbox) {
  const auto geometryOf = [&](std::size_t loop) {
    return keepsOrder_ && std::ranges::count(kernel_.inWarps, loop) == 0 ? Geometry{.keepsOrder = true}
                                                                         : geometry_;
  };
  if (kernel_.loops.empty()) return session.start(0, geometryOf(0), passArguments(session, stream).data());
  loaded_.phases.run(session, std::cref(geometryOf), passArguments(session, stream), frame_.address(),
                     mailbox);
}

void Invocation::conclude(std::span<std::byte> result) const {
  const std::optional<std::string> lostOutput = output_ ? output_->print() : std::nullopt;
  if (snapshot_.entry->module->mayPrint) std::fflush(stdout);
  if (surroundings_ && !surroundings_->fault().empty()) throw Error(surroundings_->fault());
  if (*site_ != 0) {
    const std::optional<Stamps::Conflict> conflict = stamps_ ? stamps_->conflict() : std::nullopt;
    throw Error(conflict ? describeFailure(*code_.entry, conflict->site) + conflict->details
                         : describeFailure(*code_.entry, *site_));
  }
  if (lostOutput) throw Error("'" + std::string(snapshot_.entry->name) + "' " + *lostOutput);
  std::copy_n(resultAddress_, result.size(), result.data());
}

/// Fills constant memory, and returns the addresses of the kernel's parameters.
Scratch<void*> Invocation::passArguments(Session& session, StreamHandle stream) {
  Scratch<void*> parameters;
  // With the graph, the groups, the result, the frame and what the sequencing adds.
  parameters.reserve(snapshot_.parameters.size() + 5 + kernel_.queued.size());
  auto image = snapshot_.parameters.begin();
  std::size_t constants = 0;
  for (std::size_t i = 0; i < kernel_.arguments.size(); ++i) {
    const std::span walked = snapshot_.kernel->arguments;
    void* value = i == walked.size()         ? const_cast<void*>(code_.table)
                  : reachesDevice(walked[i]) ? &snapshot_.bytes[*image++]
                                             : nullptr;
    if (isConstant(kernel_.arguments[i])) {
      session.setConstant(constants++, value);
    } else if (reachesDevice(kernel_.arguments[i])) {
      parameters.push_back(value);
    }
  }
  if (stamps_) session.setConstant(constants++, stamps_->prepare(stream));
  if (output_) session.setConstant(constants, output_->prepare(stream));
  static std::uintptr_t graph = Device::kAlignment;  // it cancels out in the kernel, but must not be null
  if (kernel_.takesGraph) parameters.push_back(&graph);
  if (kernel_.takesGroups) parameters.push_back(static_cast<void*>(&groups_));
  if (kernel_.resultSize != 0) parameters.push_back(static_cast<void*>(&resultAddress_));
  return parameters;
}

}  // namespace inlay::runtime
