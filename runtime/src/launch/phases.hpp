// Running an entry point with several phases, without a round trip for each.
#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "device.hpp"
#include "launch/launch_memory.hpp"

namespace inlay::runtime {

/// Launches one kernel's loops as its glue::Sequencing says. Guesses come from earlier launches. Threads may
/// share it, since a wrong guess does nothing.
class Phases {
 public:
  explicit Phases(const glue::Kernel& kernel);

  /// For each of the kernel's loops, counted from 1.
  using Geometries = std::function<std::optional<Geometry>(std::size_t loop)>;
  /// Where the device tells the host what to launch. It must outlive the session.
  using Mailbox = std::optional<LaunchMemory>;

  /// `parameters` lack the frame and what follows it. Only Guessed and Queued loops need the mailbox.
  void run(Session& session, const Geometries& geometryOf, Scratch<void*> parameters, std::byte* frame,
           Mailbox* mailbox);

 private:
  class Starter;
  static constexpr int kUnknown = -1;

  void runQueued(Starter& starter, Mailbox& mailbox) const;
  void runGuessed(Starter& starter, Mailbox& mailbox);
  int successorOf(int loop) const { return successors_[loop].load(std::memory_order_relaxed); }
  void note(int loop, int successor) { successors_[loop].store(successor, std::memory_order_relaxed); }
  std::size_t batchLimit(std::size_t streak, std::size_t earlierStreak) const;
  void requireLoop(long long loop) const;

  const glue::Kernel& kernel_;
  std::vector<std::atomic<int>> successors_;    // by loop; 0 stands for the start, and for the end
  std::atomic<std::size_t> longestStreak_ = 0;  // of right guesses in the last launch
};

}  // namespace inlay::runtime
