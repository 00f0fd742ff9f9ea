// A forked child has only the forking thread, so it would wait for ever on a lock that another one held.
#pragma once

namespace inlay::runtime {

/// While one of these is alive, a fork in another thread waits. They may nest.
class DelayFork {
 public:
  DelayFork();
  DelayFork(const DelayFork&) = delete;
  DelayFork& operator=(const DelayFork&) = delete;
  ~DelayFork();
};

}  // namespace inlay::runtime
