#include "cpu/thread_pool.hpp"

#include <sched.h>
#include <unistd.h>

namespace inlay::runtime::cpu {
namespace {

unsigned usableCores() {
  cpu_set_t cores;
  // It fails on a machine with more cores than the set holds.
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

}  // namespace

ThreadPool::ThreadPool() : process_(getpid()) {
  for (unsigned cores = usableCores(); size() < cores;) {
    workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
}

void ThreadPool::run(unsigned count, const Task& task) {
  // The child of a fork has no workers.
  if (count == 1 || getpid() != process_) {
    for (unsigned i = 0; i < count; ++i) task(i);
    return;
  }
  const std::scoped_lock turn(turn_);
  std::unique_lock lock(mutex_);
  task_ = &task;
  count_ = count;
  taken_ = done_ = 0;
  started_.notify_all();
  takeTasks(lock);
  finished_.wait(lock, [&] { return done_ == count_; });
}

void ThreadPool::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (started_.wait(lock, stop, [&] { return taken_ < count_; })) takeTasks(lock);
}

void ThreadPool::takeTasks(std::unique_lock<std::mutex>& lock) {
  while (taken_ < count_) {
    const Task& task = *task_;
    const unsigned number = taken_++;
    lock.unlock();
    task(number);
    lock.lock();
    if (++done_ == count_) finished_.notify_one();
  }
}

}  // namespace inlay::runtime::cpu
