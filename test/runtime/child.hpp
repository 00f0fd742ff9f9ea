// Part of a test, run in a process of its own.
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

namespace inlay::test {

/// Its status is 0 if `action` returns with no failed expectation.
template <class Action>
pid_t startChild(const Action& action) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child != 0) return child;
  EXPECT_NO_THROW(action());
  std::fflush(nullptr);
  _exit(testing::Test::HasFailure() ? 1 : 0);
}

/// Waits. Returns the exit status, or minus the signal.
inline int statusOf(pid_t child) {
  int status = 0;
  EXPECT_EQ(waitpid(child, &status, 0), child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

}  // namespace inlay::test
