#pragma once

#include <sys/types.h>

#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace inlay::runtime::cpu {

/// One thread for each core that the process may use, counting the caller of `run`.
class ThreadPool {
 public:
  ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  unsigned size() const { return static_cast<unsigned>(workers_.size()) + 1; }

  /// Calls `task(0)`, and meanwhile has up to `most - 1` workers call it with their own numbers. Only those
  /// that have joined by its end are waited for, so each call must go on until no work is left. It must not
  /// throw. Callers take turns.
  template <class Task>
  void run(unsigned most, const Task& task) {
    run(most, [](const void* self, unsigned thread) { (*static_cast<const Task*>(self))(thread); }, &task);
  }

 private:
  using Function = void (*)(const void* argument, unsigned thread);

  /// A number that threads wait for: first by spinning, since the next phase is usually near, and then
  /// asleep.
  class alignas(128) Counter {
   public:
    /// May return early.
    void awaitAtLeast(int least);
    void wakeAll();

    std::atomic<int> value = 0;

   private:
    std::atomic<int> sleepers_ = 0;
  };

  void run(unsigned most, Function function, const void* argument);
  void work(unsigned thread);
  void stop();

  Counter seats_;                // that workers may still take, if it is positive
  Counter done_;                 // workers that took one and have finished
  Function function_ = nullptr;  // null tells them to end
  const void* argument_ = nullptr;

  std::mutex turn_;
  std::vector<std::thread> workers_;
};

}  // namespace inlay::runtime::cpu
