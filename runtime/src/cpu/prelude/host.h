// What passes between the CPU device and compiled kernels. Both sides read this file.
#pragma once

// NOLINTBEGIN(readability-identifier-naming): beside the user's names, ours start with "inlay"

// The site with which __trap fails.
constexpr int inlay_trap_site = -1;
// The one with which a Watcher stops a kernel.
constexpr int inlay_watch_site = -2;

enum class inlay_group {
  block,   // every thread that has not exited, all at the same place
  warp,    // those in `mask` that have not exited, all in the same function with the same mask
  active,  // whichever lanes of the warp come to the same place
};

// A thread's wait for others.
struct inlay_meeting {
  inlay_group group;
  const char* function;
  const char* file;
  int line;
  unsigned mask;
  int width;
  unsigned long long value;
  unsigned thread = 0;

  // Set when it ends. For a block these are counts of threads, otherwise masks of lanes.
  unsigned arrived = 0;
  unsigned nonzero = 0;                        // of the values
  const unsigned long long* values = nullptr;  // by lane, until the thread next waits
};

// What the code of a watched module tells its host.
enum class inlay_event { read, write, beyond_shared, misaligned, overflow };

struct inlay_block {
  void* const* parameters;
  unsigned blocks[3];
  unsigned threads[3];
  unsigned index[3];
  unsigned core;  // no other block runs with the same number meanwhile
  unsigned end;   // of the threads that a runner goes on to; it may change while a thread waits
  bool strided;   // INLAY_FOR must give each thread the iterations that CUDA does

  void* host;
  void (*fail)(void* host, int site);  // does not return
  void (*wait)(void* host, inlay_meeting* meeting);

  // An access has an address and a size, and an overflow a file and a line. It may not return.
  void (*tell)(void* host, inlay_event event, const void* where, unsigned long number);
  const void* watched;  // the memory whose accesses are told
  unsigned long watchedBytes;
  unsigned long sharedBytes;  // that the Grid has asked for
};

// Runs `thread`, and then the later ones before `block->end`.
using inlay_runner = void (*)(const inlay_block* block, unsigned thread);

// The address of a __constant__ variable.
using inlay_locator = void* (*)();

// NOLINTEND(readability-identifier-naming)
