// The attributes. Header-only, for any C++17 compiler.
#pragma once

// The transpiler defines INLAY_TRANSPILING while it parses; no other compiler sees an annotation.
#ifdef INLAY_TRANSPILING
// Only the first may precede [[nodiscard]], and only the second follow `static`. The transpiler makes
// INLAY_ATTRIBUTE the one that fits.
#define INLAY_STANDARD_ATTRIBUTE(...) [[clang::__VA_ARGS__]]
#define INLAY_GNU_ATTRIBUTE(...) __attribute__((__VA_ARGS__))
#define INLAY_ATTRIBUTE INLAY_STANDARD_ATTRIBUTE
#define INLAY_ANNOTATE(...) INLAY_ATTRIBUTE(annotate(__VA_ARGS__))
#else
#define INLAY_ANNOTATE(...)
#endif

/// This function or member function becomes a kernel.
#define INLAY_ENTRY_POINT INLAY_ANNOTATE("inlay:entry")

/// On the device, calls go to `name`. The C++ body is never read and may be absent.
#define INLAY_INTRINSIC_FUNCTION(name) INLAY_ANNOTATE("inlay:function:" name)

/// On the device, this class is the type `name`, which must have the same size and alignment.
#define INLAY_INTRINSIC_TYPE(name) INLAY_ANNOTATE("inlay:type:" name)

/// On the device, this variable or function without parameters is `expression`.
#define INLAY_INTRINSIC_CONSTANT(expression) INLAY_ANNOTATE("inlay:constant:" expression)

/// The .cu includes `header` if it uses this declaration. It is looked up like a quoted #include.
#define INLAY_INTRINSIC_INCLUDE(header) INLAY_ANNOTATE("inlay:include:" header)

/// Each launch supplies this function's body, as CUDA text. The C++ body is never read and may be absent.
#define INLAY_SUPPLIED_FUNCTION INLAY_ANNOTATE("inlay:supplied")

/// The threads of a block share this local. It has no initialiser.
#define INLAY_SHARED INLAY_ANNOTATE("inlay:shared") static thread_local

/// This global is in the device's constant memory.
#define INLAY_CONSTANT_MEMORY INLAY_ANNOTATE("inlay:constant_memory")

/// This entry point runs with at most so many threads in a block, and optionally so many blocks at once.
#define INLAY_LAUNCH_BOUNDS(...) INLAY_ANNOTATE("inlay:launch_bounds", __VA_ARGS__)
