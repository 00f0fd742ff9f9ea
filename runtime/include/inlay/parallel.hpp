// Loops whose iterations run in parallel on the device.
#pragma once

#ifdef INLAY_TRANSPILING
#pragma clang system_header  // so that errors are reported at the calls of these functions
#endif

#include <cstddef>
#include <type_traits>

#include "inlay/attributes.hpp"
#include "inlay/forms.hpp"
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

template <class Count>
INLAY_ANNOTATE("inlay:native")
std::size_t iterations(Count count) {
  if constexpr (std::is_signed_v<Count>) {
    return count > 0 ? static_cast<std::size_t>(count) : 0;
  } else {
    return count;
  }
}

#ifdef INLAY_TRANSPILING
template <class Count, class Body>
INLAY_ANNOTATE("inlay:parallel_for")
void inParallel(Count count, Body&& body) {
  for (decltype(+count) i = 0; i < count; ++i) body(static_cast<Count>(i));
}

/// Known when the kernel is made: whether this is inside a parallel loop.
INLAY_ANNOTATE("inlay:nested") bool isNested();

// The threads that fold a chunk together, and how each gets the value of one further on.
INLAY_INTRINSIC_CONSTANT("INLAY_LANES") extern const unsigned kLanes;
template <class T>
INLAY_INTRINSIC_FUNCTION("inlay_shift_down")
void shiftDown(T& value, unsigned distance);

/// Tells the check for conflicts which of `count` iterations runs, since a thread of a reduction runs
/// several.
INLAY_ANNOTATE("inlay:native")
INLAY_ANNOTATE("inlay:iteration") inline std::size_t iteration(std::size_t i, std::size_t /*count*/) {
  return i;
}

INLAY_INTRINSIC_FUNCTION("INLAY_READ_AHEAD") void readAhead(const void* place);

/// Known when the kernel is made, from the operation of the `join` that is called beside it.
INLAY_ANNOTATE("inlay:grouping") bool isGrouping(glue::Grouping grouping);

template <class T, class Op>
INLAY_ANNOTATE("inlay:native")
INLAY_ANNOTATE("inlay:apply") T apply(Op& op, T& left, T& right) {
  return op(left, right);
}

template <class T, class Op>
INLAY_ANNOTATE("inlay:native")
INLAY_ANNOTATE("inlay:join") T join(Op& op, const T& init, T& left, T& right) {
  if (isGrouping(glue::Grouping::Seeded)) {
    T seed = init;
    left = detail::apply(op, seed, left);
  }
  return detail::apply(op, left, right);
}

constexpr unsigned kRun = 4;

/// Neighbouring numbers, which a GPU loads at once.
template <class Number>
struct alignas(kRun * sizeof(Number) < 16 ? kRun * sizeof(Number) : 16) Run {
  Number items[kRun];
};

template <class Array>
INLAY_ANNOTATE("inlay:native")
bool isInRuns(Array array) {
  if constexpr (std::is_pointer_v<Array>) {
    return reinterpret_cast<std::size_t>(array) % alignof(Run<std::remove_pointer_t<Array>>) == 0;
  } else {
    return false;
  }
}

template <class T, class Number, class Op>
INLAY_ANNOTATE("inlay:native")
T foldRun(const Number* numbers, Op& op, const T& init) {
  readAhead(numbers);
  const Run<Number> whole = *reinterpret_cast<const Run<Number>*>(numbers);
  T run = whole.items[0];
  for (unsigned k = 1; k < kRun; ++k) {
    T value = whole.items[k];
    run = detail::join(op, init, run, value);
  }
  return run;
}

/// Joins the elements of each chunk of `length`, in their order. Lanes take neighbouring runs of them, which
/// keeps their loads together, and then join the runs in pairs. If `array` is a pointer, the elements lie
/// there.
template <class T, class Element, class Op, class Array>
INLAY_ANNOTATE("inlay:native")
void foldChunks(std::size_t size, std::size_t length, unsigned chunks, T* totals, const T& filler,
                const Element& element, Op& op, Array array) {
  inParallel(chunks * kLanes, [&](unsigned thread) {
    const unsigned lane = thread % kLanes;
    const std::size_t begin = thread / kLanes * length;
    const std::size_t end = size - begin < length ? size : begin + length;
    T total = filler;
    for (std::size_t start = begin; start < end; start += kLanes * kRun) {
      const std::size_t first = start + lane * kRun;
      const unsigned left = first < end ? (end - first < kLanes * kRun ? end - first : kLanes * kRun) : 0;
      T run = filler;
      if (left >= kRun && isInRuns(array)) {
        if constexpr (std::is_pointer_v<Array>) run = foldRun<T>(array + first, op, filler);
      } else {
        for (unsigned k = 0; k < kRun; ++k) {
          if (k >= left) continue;
          T value = element(first + k);
          run = k == 0 ? value : detail::join(op, filler, run, value);
        }
      }
      for (unsigned distance = 1; distance < kLanes; distance *= 2) {
        T later = run;
        shiftDown(later, distance);
        if (lane % (2 * distance) == 0 && distance * kRun < left) run = detail::join(op, filler, run, later);
      }
      if (lane == 0) total = start == begin ? run : detail::join(op, filler, total, run);
    }
    if (lane == 0) totals[thread / kLanes] = total;
  });
}

/// How the operands are grouped depends on nothing but `count` and the kind of device.
template <class Count, class T, class Body, class Op, class Array = int>
INLAY_ANNOTATE("inlay:native")
T reduceInChunks(Count count, const T& init, Body&& body, Op& op, Array array = {}) {
  constexpr unsigned kGroup = 256;
  constexpr unsigned kChunks = sizeof(T) <= 256 ? 64 * kGroup : kGroup;
  constexpr std::size_t kTile = 128;
  INLAY_ANNOTATE("inlay:array", kChunks) T* ofChunks;
  INLAY_ANNOTATE("inlay:array", kChunks / kGroup) T* ofGroups;
  const std::size_t size = iterations(count);
  const auto element = [&](std::size_t i) {
    beginIteration(i);
    return body(static_cast<Count>(iteration(i, size)));
  };
  beginLoop();
  if (isGrouping(glue::Grouping::InOrder)) {
    T total = init;
    for (std::size_t start = 0; start < size; start += kChunks) {
      const unsigned length = size - start < kChunks ? size - start : kChunks;
      inParallel(length, [&](unsigned k) { ofChunks[k] = element(start + k); });
      for (unsigned k = 0; k < length; ++k) total = detail::join(op, init, total, ofChunks[k]);
    }
    return total;
  }
  const std::size_t length = ((size - (size != 0)) / (kChunks * kTile) + 1) * kTile;
  const unsigned chunks = (size + length - 1) / length;
  const unsigned groups = (chunks + kGroup - 1) / kGroup;

  foldChunks(size, length, chunks, ofChunks, init, element, op, array);
  foldChunks(
      chunks, kGroup, groups, ofGroups, init, [ofChunks](std::size_t i) { return ofChunks[i]; }, op, 0);
  T total = init;
  for (unsigned group = 0; group < groups; ++group) total = detail::join(op, init, total, ofGroups[group]);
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
