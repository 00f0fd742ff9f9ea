// Running the threads of a block on one core.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "cpu/fiber.hpp"
#include "cpu/prelude/host.h"
#include "cpu/stacks.hpp"
#include "device.hpp"

namespace inlay::runtime::cpu {

/// One kernel on one grid.
struct Job {
  const glue::Module& module;
  const glue::Kernel& kernel;
  inlay_runner runner;
  void* const* parameters;
  Geometry geometry;
  std::size_t stackBytes;
  Watcher* watcher = nullptr;
};

/// A block starts as a plain loop over its threads. Once one of them waits for others, each that is left gets
/// a fiber, so barriers also work in intrinsic headers, where the transpiler does not see them.
class BlockRunner {
 public:
  BlockRunner(const Job& job, StackPool::Lease& stacks, unsigned core);
  BlockRunner(const BlockRunner&) = delete;
  BlockRunner& operator=(const BlockRunner&) = delete;

  /// Returns the site of an INLAY_FAIL that was reached, or 0. Throws on a deadlock.
  int run(std::uint64_t block);

 private:
  static constexpr unsigned kWarpSize = 32;

  struct Thread {
    Fiber* fiber = nullptr;            // null once it has exited
    inlay_meeting* meeting = nullptr;  // null while it can run
  };

  void fail(int site);
  void tell(inlay_event event, const void* where, std::size_t number);
  void reserveStacks(std::size_t count);
  void prepare(Fiber& fiber, std::size_t stack);
  Fiber& nextFrom(std::size_t thread);
  void pause(inlay_meeting* meeting);
  void spreadOverFibers();
  void runWarp(std::span<Thread> warp);
  void check(const inlay_meeting& meeting) const;
  bool releaseLanes(std::span<Thread> warp);
  bool releaseActiveLanes(std::span<Thread> warp);
  void release(std::span<Thread> warp, unsigned lanes);
  bool releaseBlock();
  std::string name() const;
  [[noreturn]] void reportDeadlock() const;

  const Job& job_;
  inlay_block block_;
  StackPool::Lease& stacks_;
  Fiber loop_;
  Scratch<Fiber> fibers_;
  Scratch<Thread> threads_;
  std::array<unsigned long long, kWarpSize> values_ = {};

  Fiber scheduler_;
  Fiber* running_ = nullptr;
  unsigned thread_ = 0;        // the running fiber's
  std::size_t endOfWarp_ = 0;  // 0 while the block is a plain loop
  inlay_meeting* firstMeeting_ = nullptr;
  int failure_ = 0;
};

}  // namespace inlay::runtime::cpu
