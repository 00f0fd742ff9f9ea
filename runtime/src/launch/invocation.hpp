// One launch, with all that it holds until the device is done.
#pragma once

#include "device.hpp"
#include "inlay/launch.hpp"
#include "launch/launch_memory.hpp"
#include "launch/output.hpp"
#include "launch/registry.hpp"
#include "launch/specialization.hpp"
#include "launch/stamps.hpp"
#include "launch/surroundings.hpp"
#include "marshal/transfer.hpp"
#include "timing.hpp"

namespace inlay::runtime {

class Invocation {
 public:
  /// Picks the kernel, checks the arguments, and compiles if need be. Nothing runs yet. A launch that
  /// `isWatched`, on the CPU device, works on copies and fails where it would on a GPU.
  Invocation(const glue::EntryKey& key, const Grid* grid, std::span<const detail::HostArgument> arguments,
             std::size_t resultSize, std::span<const Body> bodies, bool isWatched = false);

  /// Waits, and brings back the result and what was written.
  void run(StreamHandle stream, std::span<std::byte> result);

  /// Whether the host has nothing to do between the start and the end, nor anything to write back.
  bool canRunAlone() const;

  /// In the place of `run`, if it can run alone. Afterwards the arguments' host memory is no longer needed.
  std::unique_ptr<Marker> start(StreamHandle stream);

  /// Where a watched launch has had a signed overflow, if it has.
  std::string overflow() const { return surroundings_ ? surroundings_->overflow() : ""; }

  /// Once the marker is reached.
  void conclude(std::span<std::byte> result) const;

 private:
  /// To choose the next phase.
  bool needsHost() const;
  LoadedKernel& load(std::span<const Body> bodies, bool isWatched);
  void upload(StreamHandle stream);
  void runKernels(StreamHandle stream, bool isFirstTime);
  void startKernels(Session& session, StreamHandle stream, Phases::Mailbox* mailbox);
  Scratch<void*> passArguments(Session& session, StreamHandle stream);

  const glue::EntryPoint& entry_;
  Timing timing_;
  detail::SharedSpecialization specialized_;
  Snapshot snapshot_;
  detail::Specialization::Code code_;
  const glue::Kernel& kernel_;  // that runs, which is the snapshot's unless it is specialised
  std::optional<Geometry> geometry_;
  Placement placement_;
  bool keepsOrder_;
  LoadedKernel& loaded_;
  LaunchMemory memory_;
  Transfer transfer_;
  const std::byte* groups_ = nullptr;
  std::optional<Stamps> stamps_;
  std::optional<Output> output_;
  std::optional<Surroundings> surroundings_;
  LaunchMemory result_;
  std::byte* resultAddress_;
  LaunchMemory frame_;
  std::optional<LaunchMemory> word_;  // where the device tells of a failure
  int siteOfFinished_ = 0;
  int* site_ = &siteOfFinished_;
};

}  // namespace inlay::runtime
