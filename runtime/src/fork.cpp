#include "fork.hpp"

#include <pthread.h>

namespace inlay::runtime {
namespace {

// A fork must not starve behind threads that launch all the time.
pthread_rwlock_t gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
thread_local int depth = 0;

void closeGate() {
  if (depth > 0) pthread_rwlock_unlock(&gate);
  pthread_rwlock_wrlock(&gate);
}

void openGate() {
  pthread_rwlock_unlock(&gate);
  if (depth > 0) pthread_rwlock_rdlock(&gate);
}

// The child's lock still counts the threads that waited for it.
void renewGate() {
  gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
  if (depth > 0) pthread_rwlock_rdlock(&gate);
}

[[maybe_unused]] const int kIsInstalled = pthread_atfork(closeGate, openGate, renewGate);

}  // namespace

DelayFork::DelayFork() {
  if (depth++ == 0) pthread_rwlock_rdlock(&gate);
}

DelayFork::~DelayFork() {
  if (--depth == 0) pthread_rwlock_unlock(&gate);
}

}  // namespace inlay::runtime
