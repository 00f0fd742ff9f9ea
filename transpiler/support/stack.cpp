#include "support/stack.hpp"

#include <llvm/Support/Errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <future>
#include <iostream>
#include <utility>
#include <vector>

namespace inlay {
namespace {

constexpr unsigned kStackBytes = 1U << 30;
constexpr std::size_t kMargin = 1U << 20;  // more than any frame, and than the thread's own data
constexpr std::size_t kHandlerBytes = 1U << 18;

using Blame = std::function<Location()>;

/// What the signal handler shares with the first thread, which only waits.
struct Watch {
  sem_t hasEnded{};
  struct sigaction otherwise{};
  std::atomic<const Blame*> exhausted = nullptr;  // of the thread whose stack has run out
};

thread_local std::uintptr_t stackEnd = 0;
thread_local Blame blame;

Watch& watch() {
  static Watch instance;
  return instance;
}

void onFault(int signal, siginfo_t* fault, void* /*context*/) {
  const auto address = reinterpret_cast<std::uintptr_t>(fault->si_addr);
  if (address + kMargin < stackEnd || address > stackEnd + kMargin) {
    sigaction(signal, &watch().otherwise, nullptr);  // a bug, which strikes again on return
    return;
  }
  // Little is safe in a handler, so the other thread reports.
  watch().exhausted = &blame;
  sem_post(&watch().hasEnded);
  for (;;) pause();
}

using Task = std::packaged_task<void()>;

void* runWatched(void* task) {
  stackEnd = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - kStackBytes;
  blame = nullptr;  // so that the handler does not construct it
  std::vector<char> room(kHandlerBytes);
  const stack_t forHandler{.ss_sp = room.data(), .ss_flags = 0, .ss_size = room.size()};
  stack_t before{};
  sigaltstack(&forHandler, &before);
  (*static_cast<Task*>(task))();
  sigaltstack(&before, nullptr);
  return nullptr;
}

/// Throws std::runtime_error.
pthread_t startThread(void* (*run)(void*), void* argument) {
  pthread_attr_t attributes{};
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_attr_setguardsize(&attributes, kMargin / 2);
  pthread_t worker{};
  const int failure = pthread_create(&worker, &attributes, run, argument);
  pthread_attr_destroy(&attributes);
  if (failure != 0)
    throw std::runtime_error("cannot reserve 1 GiB of address space for a stack: " +
                             llvm::sys::StrError(failure));
  return worker;
}

[[noreturn]] void stop(Location location, std::string why) {
  Diagnostics(std::cerr).error(location, std::move(why));
  std::_Exit(1);
}

pthread_t startOrStop(Task& task) {
  try {
    return startThread(runWatched, &task);
  } catch (const std::runtime_error& error) {
    stop({}, error.what());
  }
}

}  // namespace

void runOnLargeStack(const std::function<void()>& work) {
  sem_init(&watch().hasEnded, 0, 0);
  struct sigaction action{};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &watch().otherwise);

  Task task([&] {
    work();
    sem_post(&watch().hasEnded);
  });
  const pthread_t worker = startOrStop(task);
  llvm::sys::RetryAfterSignal(-1, sem_wait, &watch().hasEnded);
  if (const Blame* place = watch().exhausted)
    stop(*place ? (*place)() : Location(), "the input is nested too deeply to be read");
  pthread_join(worker, nullptr);
  sigaction(SIGSEGV, &watch().otherwise, nullptr);
}

void forEachSideBySide(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<Task> tasks(std::min<std::size_t>(count, jobs));
  std::vector<pthread_t> others;
  for (Task& task : tasks) {
    task = Task([&] {
      for (std::size_t own = next++; own < count; own = next++) work(own);
    });
    &task != &tasks.back() ? others.push_back(startOrStop(task)) : task();
  }
  for (const pthread_t other : others) pthread_join(other, nullptr);
  for (Task& task : tasks) task.get_future().get();
}

void callOnLargeStack(const std::function<void()>& work) {
  Task task(work);
  const auto run = [](void* own) -> void* { return (*static_cast<Task*>(own))(), nullptr; };
  pthread_join(startThread(run, &task), nullptr);
  task.get_future().get();
}

StackBlame::StackBlame(std::function<Location()> place) : outer_(std::exchange(blame, std::move(place))) {}

StackBlame::~StackBlame() { blame = std::move(outer_); }

}  // namespace inlay
