// Loops whose iterations run in parallel on the device.
#pragma once

#ifdef INLAY_TRANSPILING
#pragma clang system_header  // so that errors are reported at the calls of these functions
#endif

#include <cstddef>
#include <type_traits>

#include "inlay/attributes.hpp"
#include "inlay/random.hpp"

namespace inlay {
namespace detail {

/// Keys the random stream in an ordinary loop as the device does. A nested loop continues its iteration's.
class OrdinaryLoop {
 public:
  OrdinaryLoop() : isOutermost_(!randomStream.isInLoop), outside_(randomStream.random) {
    if (isOutermost_) beginLoop();
    randomStream.isInLoop = true;
  }
  OrdinaryLoop(const OrdinaryLoop&) = delete;
  OrdinaryLoop& operator=(const OrdinaryLoop&) = delete;
  ~OrdinaryLoop() {
    if (!isOutermost_) return;
    randomStream.isInLoop = false;
    randomStream.random = outside_;
  }

  void begin(std::uint64_t iteration) const {
    if (isOutermost_) beginIteration(iteration);
  }

 private:
  bool isOutermost_;
  Random outside_;
};

#ifdef INLAY_TRANSPILING
template <class Count, class Body>
INLAY_ANNOTATE("inlay:parallel_for")
void inParallel(Count count, Body&& body) {
  for (decltype(+count) i = 0; i < count; ++i) body(static_cast<Count>(i));
}

/// Known when the kernel is made: whether this is inside a parallel loop.
INLAY_ANNOTATE("inlay:nested") bool isNested();

/// The chunks are contiguous and their number is fixed, so the order of the operands is kept, and the way in
/// which they are grouped depends on nothing but `count`.
template <class Count, class T, class Body, class Op>
INLAY_ANNOTATE("inlay:native")
T reduceInChunks(Count count, const T& init, Body& body, Op& op) {
  constexpr unsigned kGroup = 256;
  constexpr unsigned kChunks = sizeof(T) <= 256 ? kGroup * kGroup : kGroup;
  INLAY_ANNOTATE("inlay:array", kChunks) T* partial;
  const std::size_t size = count > 0 ? count : 0;
  const std::size_t length = size / kChunks + 1;
  const unsigned chunks = (size + length - 1) / length;

  beginLoop();
  inParallel(chunks, [&, partial](unsigned chunk) {
    std::size_t i = chunk * length;
    const std::size_t end = size - i < length ? size : i + length;
    beginIteration(i);
    T total = body(static_cast<Count>(i));
    while (++i < end) {
      beginIteration(i);
      total = op(total, body(static_cast<Count>(i)));
    }
    partial[chunk] = total;
  });
  inParallel((chunks + kGroup - 1) / kGroup, [&, partial](unsigned group) {
    const unsigned first = group * kGroup;
    T total = partial[first];
    for (unsigned i = first + 1; i < first + kGroup && i < chunks; ++i) total = op(total, partial[i]);
    partial[first] = total;
  });
  T total = init;
  for (unsigned i = 0; i < chunks; i += kGroup) total = op(total, partial[i]);
  return total;
}
#endif

}  // namespace detail

/// Calls `body(i)` for each i in [0, count). On the device the calls run in parallel, in no order.
template <class Count, class Body>
INLAY_ANNOTATE("inlay:parallel_for")
void parallel_for(Count count, Body&& body) {
  static_assert(std::is_integral_v<Count>, "parallel_for counts with an integer");
#ifdef INLAY_TRANSPILING
  detail::beginLoop();
  for (decltype(+count) i = 0; i < count; ++i) {
    detail::beginIteration(i);
    body(static_cast<Count>(i));
  }
#else
  const detail::OrdinaryLoop loop;
  for (decltype(+count) i = 0; i < count; ++i) {
    loop.begin(static_cast<std::uint64_t>(i));
    body(static_cast<Count>(i));
  }
#endif
}

/// Calls `body(row, column)` for each pair. Neighbouring threads get neighbouring columns.
template <class Rows, class Columns, class Body>
INLAY_ANNOTATE("inlay:native")
void parallel_for(Rows rows, Columns columns, Body&& body) {
  static_assert(std::is_integral_v<Rows> && std::is_integral_v<Columns>, "parallel_for counts with integers");
  const std::size_t height = rows > 0 ? static_cast<std::size_t>(rows) : 0;
  const std::size_t width = columns > 0 ? static_cast<std::size_t>(columns) : 0;
  parallel_for(height * width, [&](std::size_t cell) {
    body(static_cast<Rows>(cell / width), static_cast<Columns>(cell % width));
  });
}

/// `init`, `body(0)`, ... `body(count - 1)` joined by `op`, which must be associative, in that order.
template <class Count, class T, class Body, class Op>
INLAY_ANNOTATE("inlay:native")
T parallel_reduce(Count count, T init, Body&& body, Op&& op) {
  static_assert(std::is_integral_v<Count>, "parallel_reduce counts with an integer");
#ifdef INLAY_TRANSPILING
  if (!detail::isNested()) return detail::reduceInChunks(count, init, body, op);
  for (decltype(+count) i = 0; i < count; ++i) init = op(init, body(static_cast<Count>(i)));
#else
  parallel_for(count, [&](Count i) { init = op(init, body(i)); });
#endif
  return init;
}

}  // namespace inlay
