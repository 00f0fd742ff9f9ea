// How the device folds values, for parallel_reduce, OpenMP's reductions and the standard algorithms.
#pragma once

#include "inlay/forms.hpp"

namespace inlay::detail {

using Size = decltype(sizeof 0);

// In random.hpp, if a source draws from the stream. Otherwise they do nothing.
[[clang::annotate("inlay:random_hook")]] inline void beginLoop();
[[clang::annotate("inlay:random_hook")]] inline void beginIteration(__UINT64_TYPE__ iteration);

template <class Count>
[[clang::annotate("inlay:native")]] Size numberOf(Count count) {
  if constexpr (__is_signed(Count)) {
    return count > 0 ? static_cast<Size>(count) : 0;
  } else {
    return count;
  }
}

template <class Count, class Body>
[[clang::annotate("inlay:parallel_for")]]
void inParallel(Count count, Body&& body) {
  for (decltype(+count) i = 0; i < count; ++i) body(static_cast<Count>(i));
}

/// Known when the kernel is made: whether this is inside a parallel loop.
[[clang::annotate("inlay:nested")]] bool isNested();

// The threads that fold a chunk together, and how each gets the value of one further on.
[[clang::annotate("inlay:constant:INLAY_LANES")]] extern const unsigned kLanes;
template <class T>
[[clang::annotate("inlay:function:inlay_shift_down")]]
void shiftDown(T& value, unsigned distance);

/// Tells the check for conflicts which of `count` iterations runs, since a thread of a reduction runs
/// several.
[[clang::annotate("inlay:native")]] [[clang::annotate("inlay:iteration")]] inline Size iteration(
    Size i, Size /*count*/) {
  return i;
}

[[clang::annotate("inlay:function:INLAY_READ_AHEAD")]] void readAhead(const void* place);

/// Known when the kernel is made, from the operation of the `join` that is called beside it.
[[clang::annotate("inlay:grouping")]] bool isGrouping(glue::Grouping grouping);

template <class T, class Op>
[[clang::annotate("inlay:native")]] [[clang::annotate("inlay:apply")]] T apply(Op& op, T& left, T& right) {
  return op(left, right);
}

template <class T, class Op>
[[clang::annotate("inlay:native")]] [[clang::annotate("inlay:join")]] T join(Op& op, const T& init, T& left,
                                                                             T& right) {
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
[[clang::annotate("inlay:native")]]
bool isInRuns(Array array) {
  if constexpr (__is_pointer(Array)) {
    return reinterpret_cast<Size>(array) % alignof(Run<__remove_pointer(Array)>) == 0;
  } else {
    return false;
  }
}

template <class T, class Number, class Op>
[[clang::annotate("inlay:native")]]
T foldRun(const Number* numbers, Op& op, const T& init) {
  readAhead(numbers);
  const Run<Number> whole = *reinterpret_cast<const Run<Number>*>(numbers);
  T folded = whole.items[0];
  for (unsigned k = 1; k < kRun; ++k) {
    T value = whole.items[k];
    folded = detail::join(op, init, folded, value);
  }
  return folded;
}

/// Joins the elements of each chunk of `length`, in their order. Lanes take neighbouring runs of them, which
/// keeps their loads together, and then join the runs in pairs. If `array` is a pointer, the elements lie
/// there.
template <class T, class Element, class Op, class Array>
[[clang::annotate("inlay:native")]]
void foldChunks(Size size, Size length, unsigned chunks, T* totals, const T& filler, const Element& element,
                Op& op, Array array) {
  inParallel(chunks * kLanes, [&](unsigned thread) {
    //! A reduction: INLAY_LANES threads fold each chunk, from `begin` to `end`, in its order.
    const unsigned lane = thread % kLanes;
    const Size begin = thread / kLanes * length;
    const Size end = size - begin < length ? size : begin + length;
    T total = filler;
    for (Size start = begin; start < end; start += kLanes * kRun) {
      //! Each lane folds a run of neighbours, and then the runs are joined in pairs.
      const Size first = start + lane * kRun;
      const Size rest = first < end ? end - first : 0;
      const unsigned left = rest < kLanes * kRun ? static_cast<unsigned>(rest) : kLanes * kRun;
      T run = filler;
      if (left >= kRun && isInRuns(array)) {
        if constexpr (__is_pointer(Array)) run = foldRun<T>(array + first, op, filler);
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
[[clang::annotate("inlay:native")]]
T reduceInChunks(Count count, const T& init, Body&& body, Op& op, Array array = {}) {
  constexpr unsigned kGroup = 256;
  constexpr unsigned kChunks = sizeof(T) <= 256 ? 64 * kGroup : kGroup;
  constexpr Size kTile = 128;
  [[clang::annotate("inlay:array", kChunks)]] T* ofChunks;
  [[clang::annotate("inlay:array", kChunks / kGroup)]] T* ofGroups;
  const Size size = numberOf(count);
  const auto element = [&](Size i) {
    beginIteration(i);
    return body(static_cast<Count>(iteration(i, size)));
  };
  beginLoop();
  if (isGrouping(glue::Grouping::InOrder)) {
    T total = init;
    for (Size start = 0; start < size; start += kChunks) {
      const unsigned length = size - start < kChunks ? size - start : kChunks;
      inParallel(length, [&](unsigned k) { ofChunks[k] = element(start + k); });
      for (unsigned k = 0; k < length; ++k) total = detail::join(op, init, total, ofChunks[k]);
    }
    return total;
  }
  const Size length = ((size - (size != 0)) / (kChunks * kTile) + 1) * kTile;
  const unsigned chunks = (size + length - 1) / length;
  const unsigned groups = (chunks + (kGroup - 1)) / kGroup;

  foldChunks(size, length, chunks, ofChunks, init, element, op, array);
  foldChunks(chunks, kGroup, groups, ofGroups, init, [ofChunks](Size i) { return ofChunks[i]; }, op, 0);
  T total = init;
  for (unsigned group = 0; group < groups; ++group) total = detail::join(op, init, total, ofGroups[group]);
  return total;
}

}  // namespace inlay::detail
