// What the transpiler and the runtime must agree on. Both include it, so it includes nothing.
#pragma once

namespace inlay::glue {

/// How a host value becomes a device value. The comments name the members of Layout, in glue.hpp.
enum class Form : unsigned char {
  Bytes,     // the same bytes on both sides
  Record,    // `members`, one by one; other device bytes are zero
  Array,     // `count` times `element`, in place
  Embedded,  // leads to one object, never null, whose `element` image stands in its place
  Null,      // must be null; the device value is zero
  Pointer,   // a device pointer to an upload of the `element`s that it leads to, or null
  Sequence,  // the same, followed by their count as a size_t
  Constant,  // must have the bytes at `expected`; the device needs nothing of it
  Choice,    // a function pointer, which must be one of `cases`; the device value is its tag, as an int
  Set,       // leads to one object of a class in `cases`, or is null; the device value is a handle
  Indirect,  // leads to a value that is as good as part of this one, whose `element` image stands in its
             // place
};

/// A handle is the device address of a complete object with the tag of its class in the upper bits, or 0.
constexpr unsigned kTagShift = 52;

}  // namespace inlay::glue
