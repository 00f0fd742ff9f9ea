#pragma once

#include <sys/types.h>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

namespace inlay::runtime::cpu {

/// One thread for each core that the process may use, counting the caller of `run`.
class ThreadPool {
 public:
  using Task = std::function<void(unsigned)>;

  ThreadPool();

  unsigned size() const { return static_cast<unsigned>(workers_.size()) + 1; }

  /// Calls `task`, which must not throw, with each number below `count`, and waits. Callers take turns.
  void run(unsigned count, const Task& task);

 private:
  void work(const std::stop_token& stop);
  void takeTasks(std::unique_lock<std::mutex>& lock);

  pid_t process_;
  std::mutex turn_;

  std::mutex mutex_;  // guards the task and its counters
  std::condition_variable_any started_;
  std::condition_variable finished_;
  const Task* task_ = nullptr;
  unsigned count_ = 0;
  unsigned taken_ = 0;
  unsigned done_ = 0;

  std::vector<std::jthread> workers_;  // last, so that they stop before the rest is destroyed
};

}  // namespace inlay::runtime::cpu
