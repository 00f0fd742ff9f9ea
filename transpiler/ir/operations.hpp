// The one table of the operations that CUDA and the top of a .cu define, and of what each does.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace inlay {

enum class Effect : std::uint8_t {
  None,     // the result depends on the arguments alone
  Outputs,  // also stores results through its pointers
  Bytes,    // reads or writes as many bytes as its last argument says
  Atomic,   // updates what its first argument points to, safely among threads
  Shuffle,  // replaces its first argument, of any type, with that of another thread
  Prints,
  Marks,      // notes an access to its first argument, which it returns
  Stops,      // ends the thread if another has failed
  Allocates,  // yields new memory, which may hold what its pointer leads to. Once checked, it takes the heap
              // first
  Releases,   // gives that back, or asks how much it is
  Unknown,
};

/// How something belongs to CUDA's model of threads, from the weakest to the strongest.
enum class ThreadUse : std::uint8_t { None, Index, SharedMemory, Synchronisation };

/// The name of the block's dynamic shared memory in the .cu.
constexpr std::string_view kDynamicShared = "inlay_shared";

/// That of what stands for the C library's printf.
constexpr std::string_view kPrintf = "inlay_printf";

struct Operation {
  std::string spelling;  // in the .cu
  Effect effect = Effect::Unknown;
  ThreadUse threadUse = ThreadUse::None;
  bool isOfWarp = false;  // it waits only for the lanes of one
  std::string next = {};  // what an atomic stores, in terms of `old`, `value` and `expected`
  bool isLong = false;    // CUDA makes dozens of instructions of it
};

/// Intrinsics are known by their spelling, whoever declared them. One that is not in the table may do
/// anything.
const Operation& operationSpelled(std::string_view spelling);

/// The atomics that CUDA has.
std::vector<const Operation*> atomicOperations();
/// The spelling of the same atomic for a pointer that may lead to a thread's own variable.
inline std::string anywhere(const std::string& atomic) { return "inlay_" + atomic; }

/// What computes the C library's or the compiler's function of this name, or null.
const Operation* operationForLibrary(std::string_view name);

}  // namespace inlay
