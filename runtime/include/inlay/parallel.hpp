// Loops whose iterations run in parallel on the device.
#pragma once

#ifdef INLAY_TRANSPILING
#pragma clang system_header  // so that errors are reported at the calls of these functions
#endif

#include <cstddef>
#include <type_traits>

#include "inlay/attributes.hpp"
#include "inlay/random.hpp"

#ifdef INLAY_TRANSPILING
#include "inlay/reductions.hpp"
#endif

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

template <class Count>
std::size_t iterations(Count count) {
  return count > 0 ? static_cast<std::size_t>(count) : 0;
}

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
INLAY_ANNOTATE("inlay:parallel_for")
void parallel_for(Rows rows, Columns columns, Body&& body) {
  static_assert(std::is_integral_v<Rows> && std::is_integral_v<Columns>, "parallel_for counts with integers");
#ifdef INLAY_TRANSPILING
  // The device's loop needs room above both counts.
  using Index = std::conditional_t<std::is_same_v<decltype(+rows + columns), int>, int, long long>;
  detail::beginLoop();
  for (Index row = 0; row < static_cast<Index>(rows); ++row) {
    for (Index column = 0; column < static_cast<Index>(columns); ++column) {
      detail::beginIteration(static_cast<std::size_t>(row) * columns + column);
      body(static_cast<Rows>(row), static_cast<Columns>(column));
    }
  }
#else
  const std::size_t width = detail::iterations(columns);
  const detail::OrdinaryLoop loop;
  for (std::size_t row = 0; row < detail::iterations(rows); ++row) {
    for (std::size_t column = 0; column < width; ++column) {
      loop.begin(row * width + column);
      body(static_cast<Rows>(row), static_cast<Columns>(column));
    }
  }
#endif
}

struct Independent {};

/// As a loop's first argument: no two of its iterations conflict, on the user's word, so nothing is checked.
inline constexpr Independent independent;  // NOLINT(readability-identifier-naming): as std::execution::par

template <class Count, class Body>
INLAY_ANNOTATE("inlay:native")
INLAY_ANNOTATE("inlay:independent") void parallel_for(Independent /*promise*/, Count count, Body&& body) {
  parallel_for(count, body);
}

template <class Rows, class Columns, class Body>
INLAY_ANNOTATE("inlay:native")
INLAY_ANNOTATE("inlay:independent") void parallel_for(Independent /*promise*/, Rows rows, Columns columns,
                                                      Body&& body) {
  parallel_for(rows, columns, body);
}

/// `init`, `body(0)`, ... `body(count - 1)` joined by `op`, in that order.
template <class Count, class T, class Body, class Op>
INLAY_ANNOTATE("inlay:native")
T parallel_reduce(Count count, T init, Body&& body, Op&& op) {
  static_assert(std::is_integral_v<Count>, "parallel_reduce counts with an integer");
  static_assert(!std::is_integral_v<T> || !std::is_floating_point_v<std::decay_t<decltype(body(count))>>,
                "the result has the initial value's type, and an integer would lose every fraction");
#ifdef INLAY_TRANSPILING
  if (!detail::isNested()) return detail::reduceInChunks(count, init, body, op);
  for (decltype(+count) i = 0; i < count; ++i) {
    T value = body(static_cast<Count>(i));
    init = op(init, value);
  }
#else
  parallel_for(count, [&](Count i) {
    T value = body(i);
    init = op(init, value);
  });
#endif
  return init;
}

struct Associative {};

/// As a reduction's first argument: its operation is associative for the values that occur, on the user's
/// word.
inline constexpr Associative associative;  // NOLINT(readability-identifier-naming): as `independent`

template <class Count, class T, class Body, class Op>
INLAY_ANNOTATE("inlay:native")
INLAY_ANNOTATE("inlay:vouches") T
    parallel_reduce(Associative /*promise*/, Count count, T init, Body&& body, Op&& op) {
  return parallel_reduce(count, init, body, op);
}

}  // namespace inlay
