// What the transpiler and the runtime must agree on. Both include it, so it includes nothing.
#pragma once

namespace inlay::glue {

/// How a host value becomes a device value. The comments name the members of Layout, in glue.hpp.
enum class Form : unsigned char {
  Bytes,        // the same bytes on both sides
  Record,       // `members`, one by one; other device bytes are zero
  Array,        // `count` times `element`, in place
  Embedded,     // leads to one object, never null, whose `element` image stands in its place
  Null,         // must be null; the device value is zero
  Pointer,      // a device pointer to an upload of the `element`s that it leads to, or null
  Sequence,     // the same, followed by their count as a size_t
  Constant,     // must have the bytes at `expected`; the device needs nothing of it
  Choice,       // a function pointer, which must be one of `cases`; the device value is its tag, as an int
  Set,          // leads to one object of a class in `cases`, or is null; the device value is a handle
  Indirect,     // leads to a value that is as good as part of this one, whose `element` image stands in its
                // place
  Alternative,  // `element`, if the optional or variant round it holds the one that is `count` from its end
};

/// The length of the hash table for an unordered container: a power of two, and at most half full.
inline unsigned long slotsFor(unsigned long elements) {
  unsigned long slots = 1;
  while (slots < 2 * elements) slots *= 2;
  return slots;
}

/// The library's hash of an integer is that integer, so it is scattered first.
constexpr unsigned long firstSlot(unsigned long hash, unsigned long slots) {
  return ((hash ^ hash >> 32) * 0x9E3779B97F4A7C15 >> 32) & (slots - 1);
}

/// A handle is the device address of a complete object with the tag of its class in the upper bits, or 0.
constexpr unsigned kTagShift = 52;

/// Objects that are laid out in columns lie in tiles of so many. The address of one is its tile's plus its
/// lane.
constexpr unsigned kLanes = 256;

/// How a kernel's parallel loops use what a pointer leads to. Its iterations do not conflict, provided that
/// no loop writes memory through one pointer that it also reaches through another.
struct LoopUse {
  unsigned long long readIn = 0;  // a bit for each loop
  unsigned long long writtenIn = 0;
  unsigned number = 0;                 // tells the written ones apart
  unsigned pattern = 0;                // if not 0, arrays with the same pattern may be one array
  bool isDistinct = false;             // no two pointers with this use may overlap
  bool isStamped = false;              // the kernel checks the accesses as it runs
  bool isCompared = false;             // with an address from another argument, or subtracted from one
  bool isOrdered = false;              // and that by `<`
  unsigned long long measuredIn = 0;   // for each of Kernel::distances, a bit for either side
  unsigned long long membersRead = 0;  // a bit for each member of a class; some members share one
  unsigned long long membersWritten = 0;
};

/// How a reduction may group its operands, from the fastest way to the slowest.
enum class Grouping : unsigned char {
  Any,
  Seeded,      // any, if each group starts from the initial value, as with std::max and a NaN
  WithoutNan,  // any, unless a value is a NaN
  InOrder,
};

/// How the host learns which loops of an entry point with several phases to launch. Its serial kernel runs on
/// one thread.
enum class Sequencing : unsigned char {
  /// The frame starts with an int, `due`. The serial kernel takes a last int for the loop that has just been
  /// launched, or 0 at the start. It sets `due`: to n, for loop n to run and then itself again, or to 0 at
  /// the
  /// end or after a failure. Both do nothing unless that loop is `due`, so they may be launched on a guess.
  Guessed,
  InOrder,   // likewise, but no loop is due twice, nor after a later one
  Straight,  // each loop is launched once, and then the serial kernel
  Queued,    // the serial kernel takes a last LaunchQueue, and is launched again until it adds nothing to it
};

/// Each entry is the number of a loop, and then the last arguments of its kernel, each in whole words. A 0
/// ends them.
struct LaunchQueue {
  unsigned long* next;
  unsigned long finished;  // the launches that have run, which the serial kernel passes over
  unsigned long room;      // in entries
  unsigned long count = 0;
};

/// The __constant__ pointer to the buffer for a kernel's printf.
constexpr const char* kOutputSymbol = "inlay_printed";

/// The one through which a kernel finds its stamps.
constexpr const char* kChecksSymbol = "inlay_checked";

}  // namespace inlay::glue
