#include "cpu/thread_pool.hpp"

#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <climits>

namespace inlay::runtime::cpu {
namespace {

// A few times what it takes to sleep and be woken.
constexpr std::chrono::microseconds kSpinTime{200};

unsigned usableCores() {
  cpu_set_t cores;
  // It fails on a machine with more cores than the set holds.
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

void relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace

void ThreadPool::Counter::awaitAtLeast(int least) {
  if (value >= least) return;
  for (const auto end = std::chrono::steady_clock::now() + kSpinTime;
       std::chrono::steady_clock::now() < end;) {
    for (int i = 0; i < 32; ++i, relax()) {
      if (value >= least) return;
    }
  }
  ++sleepers_;
  // It returns after one wake-up, even if that came too late, so that the thread spins again for the next.
  if (const int seen = value; seen < least) syscall(SYS_futex, &value, FUTEX_WAIT_PRIVATE, seen, nullptr);
  --sleepers_;
}

void ThreadPool::Counter::wakeAll() {
  if (sleepers_ != 0) syscall(SYS_futex, &value, FUTEX_WAKE_PRIVATE, INT_MAX);
}

ThreadPool::ThreadPool() {
  try {
    for (const unsigned cores = usableCores(); size() < cores;)
      workers_.emplace_back(&ThreadPool::work, this, size());
  } catch (...) {
    stop();
    throw;
  }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  function_ = nullptr;
  seats_.value = static_cast<int>(workers_.size());
  seats_.wakeAll();
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::run(unsigned most, Function function, const void* argument) {
  if (most == 1) return function(argument, 0);
  const std::scoped_lock turn(turn_);
  const int seats = static_cast<int>(most) - 1;
  function_ = function;
  argument_ = argument;
  done_.value = 0;
  seats_.value = seats;
  seats_.wakeAll();
  function(argument, 0);
  const int joined = seats - std::max(seats_.value.exchange(0), 0);
  while (done_.value < joined) done_.awaitAtLeast(joined);
}

void ThreadPool::work(unsigned thread) {
  for (;;) {
    seats_.awaitAtLeast(1);
    if (seats_.value < 1 || seats_.value.fetch_sub(1) < 1) continue;
    if (function_ == nullptr) return;
    function_(argument_, thread);
    ++done_.value;
    done_.wakeAll();
  }
}

}  // namespace inlay::runtime::cpu
