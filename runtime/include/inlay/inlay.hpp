// Attributes and kernel vocabulary. Header-only, for any C++17 compiler.
#pragma once

#include <cstddef>
#include <type_traits>

// The transpiler defines INLAY_TRANSPILING while it parses; no other compiler sees an annotation.
#ifdef INLAY_TRANSPILING
#pragma clang system_header  // so that errors are reported at the calls of these functions
#define INLAY_ANNOTATE(text) [[clang::annotate(text)]]
#else
#define INLAY_ANNOTATE(text)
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

namespace inlay {

/// Calls `body(i)` for each i in [0, count). On the device the calls run in parallel, in no order.
template <class Count, class Body>
INLAY_ANNOTATE("inlay:parallel_for")
void parallel_for(Count count, Body&& body) {
  static_assert(std::is_integral_v<Count>, "parallel_for counts with an integer");
  for (decltype(+count) i = 0; i < count; ++i) body(static_cast<Count>(i));
}

}  // namespace inlay
