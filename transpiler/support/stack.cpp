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

/// What the signal handler shares with the two threads.
struct Watch {
  const std::function<void()>* work = nullptr;
  sem_t hasEnded{};
  struct sigaction otherwise{};
  std::atomic<std::uintptr_t> stackEnd = 0;
  std::atomic<bool> hasRunOut = false;
  std::function<Location()> place;
};

Watch& watch() {
  static Watch instance;
  return instance;
}

void onFault(int signal, siginfo_t* fault, void* /*context*/) {
  const auto address = reinterpret_cast<std::uintptr_t>(fault->si_addr);
  if (address + kMargin < watch().stackEnd || address > watch().stackEnd + kMargin) {
    sigaction(signal, &watch().otherwise, nullptr);  // a bug, which strikes again on return
    return;
  }
  // Little is safe in a handler, so the other thread reports.
  watch().hasRunOut = true;
  sem_post(&watch().hasEnded);
  for (;;) pause();
}

void* runWatched(void* /*argument*/) {
  watch().stackEnd = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - kStackBytes;
  std::vector<char> room(kHandlerBytes);
  const stack_t forHandler{.ss_sp = room.data(), .ss_flags = 0, .ss_size = room.size()};
  stack_t before{};
  sigaltstack(&forHandler, &before);
  (*watch().work)();
  sigaltstack(&before, nullptr);
  sem_post(&watch().hasEnded);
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

}  // namespace

void runOnLargeStack(const std::function<void()>& work) {
  sem_init(&watch().hasEnded, 0, 0);
  struct sigaction action{};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &watch().otherwise);

  watch().work = &work;
  pthread_t worker{};
  try {
    worker = startThread(runWatched, nullptr);
  } catch (const std::runtime_error& error) {
    stop({}, error.what());
  }
  llvm::sys::RetryAfterSignal(-1, sem_wait, &watch().hasEnded);
  if (watch().hasRunOut)
    stop(watch().place ? watch().place() : Location(), "the input is nested too deeply to be read");
  pthread_join(worker, nullptr);
  sigaction(SIGSEGV, &watch().otherwise, nullptr);
}

void callOnLargeStack(const std::function<void()>& work) {
  std::packaged_task<void()> task(work);
  const auto run = [](void* own) -> void* { return (*static_cast<decltype(task)*>(own))(), nullptr; };
  pthread_join(startThread(run, &task), nullptr);
  task.get_future().get();
}

StackBlame::StackBlame(std::function<Location()> place)
    : outer_(std::exchange(watch().place, std::move(place))) {}

StackBlame::~StackBlame() { watch().place = std::move(outer_); }

}  // namespace inlay
