#include "cpu/block.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>
#include <vector>

#include "cpu/meetings.hpp"
#include "kernel_table.hpp"

namespace inlay::runtime::cpu {
namespace {

bool sameText(const char* a, const char* b) { return a == b || std::strcmp(a, b) == 0; }

bool samePlace(const inlay_meeting& a, const inlay_meeting& b) {
  return a.line == b.line && sameText(a.file, b.file) && sameText(a.function, b.function);
}

template <class Threads, class Test>
unsigned lanesWhere(Threads warp, const Test& test) {
  unsigned lanes = 0;
  for (unsigned lane = 0; lane < warp.size(); ++lane) lanes |= (test(warp[lane]) ? 1U : 0U) << lane;
  return lanes;
}

}  // namespace

BlockRunner::BlockRunner(const Job& job, StackPool::Lease& stacks, unsigned core)
    : job_(job),
      block_{
          .parameters = job.parameters,
          .blocks = {job.geometry.blocks.x, job.geometry.blocks.y, job.geometry.blocks.z},
          .threads = {job.geometry.threads.x, job.geometry.threads.y, job.geometry.threads.z},
          .index = {},
          .core = core,
          .end = 0,
          .strided = job.kernel.perThread,
          .host = this,
          .fail = [](void* host, int site) { static_cast<BlockRunner*>(host)->fail(site); },
          .wait = [](void* host, inlay_meeting* meeting) { static_cast<BlockRunner*>(host)->pause(meeting); },
          .tell = [](void* host, inlay_event event, const void* where,
                     std::size_t number) { static_cast<BlockRunner*>(host)->tell(event, where, number); },
          .watched = job.watcher != nullptr ? job.watcher->memory().data() : nullptr,
          .watchedBytes = job.watcher != nullptr ? job.watcher->memory().size() : 0,
          .sharedBytes = job.geometry.sharedBytes},
      stacks_(stacks) {
  stacks_.setSize(job.stackBytes);
  reserveStacks(1);
}

int BlockRunner::run(std::uint64_t block) {
  const Extent& blocks = job_.geometry.blocks;
  block_.index[0] = static_cast<unsigned>(block % blocks.x);
  block_.index[1] = static_cast<unsigned>(block / blocks.x % blocks.y);
  block_.index[2] = static_cast<unsigned>(block / blocks.x / blocks.y);
  block_.end = static_cast<unsigned>(job_.geometry.threads.count());
  prepare(loop_, 0);
  running_ = &loop_;
  thread_ = 0;
  endOfWarp_ = 0;
  firstMeeting_ = nullptr;
  scheduler_.switchTo(loop_);
  if (firstMeeting_ == nullptr) return failure_;

  spreadOverFibers();
  do {
    for (std::size_t start = 0; start < threads_.size(); start += kWarpSize) {
      runWarp(std::span(threads_).subspan(start, std::min<std::size_t>(kWarpSize, threads_.size() - start)));
      if (failure_ != 0) return failure_;
    }
  } while (releaseBlock());
  return 0;
}

void BlockRunner::fail(int site) {
  failure_ = site;
  running_->endIn(scheduler_);
}

void BlockRunner::tell(inlay_event event, const void* where, std::size_t number) {
  Watcher& watcher = *job_.watcher;
  if (event == inlay_event::overflow) return watcher.noteOverflow(static_cast<const char*>(where), number);
  if (event == inlay_event::misaligned) {
    watcher.noteFault("uses a misaligned address, which a GPU cannot");
  } else if (event == inlay_event::beyond_shared) {
    watcher.noteFault("uses " + std::to_string(number) +
                      " bytes of dynamic shared memory, but the Grid asks for " +
                      std::to_string(job_.geometry.sharedBytes));
  } else if (watcher.allows(static_cast<const std::byte*>(where), number, event == inlay_event::write)) {
    return;
  }
  fail(inlay_watch_site);
}

void BlockRunner::reserveStacks(std::size_t count) {
  try {
    stacks_.growTo(count);
  } catch (const Error& error) {
    throw stackError(job_.kernel, job_.stackBytes, error.what());
  }
}

void BlockRunner::prepare(Fiber& fiber, std::size_t stack) {
  // Stacks that end at the same place in a page would compete for the same few lines of the cache.
  const std::size_t stagger = stack % 64 * 64;
  const auto runThreads = [](void* host) {
    auto& self = *static_cast<BlockRunner*>(host);
    self.job_.runner(&self.block_, self.thread_);
    self.pause(nullptr);
  };
  fiber.reset(stacks_[stack].first(stacks_[stack].size() - stagger), runThreads, this);
}

/// Gives the turn to the first lane from `thread` on that can run, or else to the scheduler.
Fiber& BlockRunner::nextFrom(std::size_t thread) {
  for (; thread < endOfWarp_; ++thread) {
    if (threads_[thread].fiber == nullptr || threads_[thread].meeting != nullptr) continue;
    thread_ = static_cast<unsigned>(thread);
    running_ = threads_[thread].fiber;
    return *running_;
  }
  return scheduler_;
}

// The running thread waits, or exits if `meeting` is null. Going straight on to the next lane saves a switch,
// and the processor predicts its returns, since it waits in the same calls.
void BlockRunner::pause(inlay_meeting* meeting) {
  Fiber& self = *running_;
  if (endOfWarp_ == 0) {
    firstMeeting_ = meeting;
  } else {
    threads_[thread_] = {meeting != nullptr ? &self : nullptr, meeting};
  }
  Fiber& next = nextFrom(thread_ + 1);
  if (meeting == nullptr) self.endIn(next);
  self.switchTo(next);
}

void BlockRunner::spreadOverFibers() {
  inlay_meeting& first = *firstMeeting_;
  const unsigned count = std::exchange(block_.end, 0);
  reserveStacks(count);
  if (fibers_.empty()) fibers_ = Scratch<Fiber>(count);
  threads_.assign(count, {});
  threads_[first.thread] = {&loop_, &first};
  for (unsigned thread = first.thread + 1; thread < count; ++thread) {
    prepare(fibers_[thread], thread);
    threads_[thread].fiber = &fibers_[thread];
  }
}

/// Runs the lanes until each has exited or waits for something that the warp alone cannot give.
void BlockRunner::runWarp(std::span<Thread> warp) {
  const auto start = static_cast<std::size_t>(warp.data() - threads_.data());
  endOfWarp_ = start + warp.size();
  do {
    if (Fiber& first = nextFrom(start); &first != &scheduler_) scheduler_.switchTo(first);
    if (failure_ != 0) return;
    for (const Thread& thread : warp) {
      if (thread.meeting != nullptr && thread.meeting->group == inlay_group::warp) check(*thread.meeting);
    }
  } while (releaseLanes(warp) || releaseActiveLanes(warp));
}

void BlockRunner::check(const inlay_meeting& meeting) const {
  const auto refuse = [&](const std::string& why) {
    throw Error(placeOf(job_.module, meeting) + ": thread " + std::to_string(meeting.thread) + " of " +
                name() + " calls " + describeCall(meeting) + ", " + why);
  };
  if ((meeting.mask >> meeting.thread % kWarpSize & 1) == 0) refuse("which leaves out its own lane");
  if (const auto width = static_cast<unsigned>(meeting.width);
      width > kWarpSize || !std::has_single_bit(width))
    refuse("and a width of " + std::to_string(meeting.width) + ", which must be a power of two up to 32");
}

// As on Volta and later, lanes may reach the same warp function by different branches.
bool BlockRunner::releaseLanes(std::span<Thread> warp) {
  const unsigned live = lanesWhere(warp, [](const Thread& thread) { return thread.fiber != nullptr; });
  unsigned waiting = lanesWhere(warp, [](const Thread& thread) {
    return thread.meeting != nullptr && thread.meeting->group == inlay_group::warp;
  });
  bool released = false;
  while (waiting != 0) {
    const inlay_meeting& first = *warp[std::countr_zero(waiting)].meeting;
    const unsigned lanes = lanesWhere(warp, [&](const Thread& thread) {
      return thread.meeting != nullptr && thread.meeting->mask == first.mask &&
             sameText(thread.meeting->function, first.function);
    });
    waiting &= ~lanes;
    if (lanes != (first.mask & live)) continue;
    release(warp, lanes);
    released = true;
  }
  return released;
}

// The earliest line goes first, so that lanes that took a branch catch up with those that skipped it.
bool BlockRunner::releaseActiveLanes(std::span<Thread> warp) {
  const inlay_meeting* earliest = nullptr;
  for (const Thread& thread : warp) {
    if (thread.meeting == nullptr || thread.meeting->group != inlay_group::active) continue;
    if (earliest == nullptr || thread.meeting->line < earliest->line) earliest = thread.meeting;
  }
  if (earliest == nullptr) return false;
  release(warp, lanesWhere(warp, [&](const Thread& thread) {
            return thread.meeting != nullptr && samePlace(*thread.meeting, *earliest);
          }));
  return true;
}

// One array of values serves every warp, since released lanes run before anything else is released.
void BlockRunner::release(std::span<Thread> warp, unsigned lanes) {
  unsigned nonzero = 0;
  for (unsigned rest = lanes; rest != 0; rest &= rest - 1) {
    const int lane = std::countr_zero(rest);
    values_[lane] = warp[lane].meeting->value;
    if (values_[lane] != 0) nonzero |= 1U << lane;
  }
  for (unsigned rest = lanes; rest != 0; rest &= rest - 1) {
    inlay_meeting& meeting = *std::exchange(warp[std::countr_zero(rest)].meeting, nullptr);
    meeting.arrived = lanes;
    meeting.nonzero = nonzero;
    meeting.values = values_.data();
  }
}

/// Every thread has exited or waits. Returns whether any goes on.
bool BlockRunner::releaseBlock() {
  const inlay_meeting* first = nullptr;
  unsigned arrived = 0;
  unsigned nonzero = 0;
  for (const Thread& thread : threads_) {
    if (thread.meeting == nullptr) continue;
    if (first == nullptr) first = thread.meeting;
    if (thread.meeting->group != inlay_group::block || !samePlace(*thread.meeting, *first)) reportDeadlock();
    ++arrived;
    if (thread.meeting->value != 0) ++nonzero;
  }
  for (Thread& thread : threads_) {
    if (inlay_meeting* meeting = std::exchange(thread.meeting, nullptr)) {
      meeting->arrived = arrived;
      meeting->nonzero = nonzero;
    }
  }
  return arrived != 0;
}

std::string BlockRunner::name() const {
  std::string index = std::to_string(block_.index[0]);
  if (block_.blocks[1] != 1 || block_.blocks[2] != 1)
    index =
        "(" + index + ", " + std::to_string(block_.index[1]) + ", " + std::to_string(block_.index[2]) + ")";
  return "block " + index + " of '" + job_.kernel.symbol + "'";
}

void BlockRunner::reportDeadlock() const {
  std::vector<const inlay_meeting*> meetings;
  for (const Thread& thread : threads_) {
    if (thread.meeting != nullptr) meetings.push_back(thread.meeting);
  }
  throw Error("deadlock: the threads of " + name() + " wait at different barriers" +
              describeWaits(job_.module, meetings));
}

}  // namespace inlay::runtime::cpu
