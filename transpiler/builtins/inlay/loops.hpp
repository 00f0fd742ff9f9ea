// Loops that are parallel by OpenMP's word or by an execution policy's.
#pragma once

#include "reductions.hpp"

#define INLAY_NATIVE [[clang::annotate("inlay:native")]]
// The checks may run such a loop on one thread, where one of inlay's own would be refused.
#define INLAY_ADOPTED INLAY_NATIVE [[clang::annotate("inlay:adopted")]]
#define INLAY_INDEPENDENT INLAY_ADOPTED [[clang::annotate("inlay:independent")]]

// NOLINTBEGIN(readability-identifier-naming)
namespace inlay::builtins {

using detail::Size;

/// The frontend gives it captures and a body. `Tag` tells one from another.
template <class Tag, class... Parameters>
struct Outlined {
  void operator()(Parameters...) const;
};

template <class Tag, class... Parameters>
Outlined<Tag, Parameters...>* outlined();

/// The variables of several reductions.
template <class First, class Rest>
struct Totals {
  First first;
  Rest rest;
};

template <class First, class Rest>
Totals<First, Rest>* totals();

template <class Count, class Body>
[[clang::annotate("inlay:parallel_for")]] void spread(Count count, const Body& body) {
  detail::beginLoop();
  for (Count i = 0; i < count; ++i) {
    detail::beginIteration(i);
    body(i);
  }
}

template <class Count, class Body>
[[clang::annotate("inlay:parallel_for")]] void spread(Count rows, Count columns, const Body& body) {
  detail::beginLoop();
  for (Count row = 0; row < rows; ++row) {
    for (Count column = 0; column < columns; ++column) {
      detail::beginIteration(static_cast<Size>(row) * columns + column);
      body(row, column);
    }
  }
}

template <class Body, class... Count>
INLAY_INDEPENDENT void share_out(const Body& body, Count... counts) {
  builtins::spread(counts..., body);
}

/// For a loop whose iterations are not said to stay apart.
template <class Body, class... Count>
INLAY_ADOPTED void share_out_if_apart(const Body& body, Count... counts) {
  builtins::spread(counts..., body);
}

template <class Count, class T, class Element, class Op>
INLAY_NATIVE [[clang::annotate("inlay:vouches")]] T fold(Count count, T init, const Element& element,
                                                         Op& op) {
  if (!detail::isNested()) return detail::reduceInChunks(count, init, element, op);
  for (Count i = 0; i < count; ++i) {
    T value = element(i);
    init = op(init, value);
  }
  return init;
}

/// `body` sets the totals of one iteration, and `join` adds its second argument to its first.
template <class Body, class Join, class Count, class T>
INLAY_INDEPENDENT T share_out_totals(const Body& body, const Join& join, Count count, T init) {
  const auto element = [&](Count i) {
    T own;
    body(i, own);
    return own;
  };
  const auto op = [&](T left, T right) {
    join(left, right);
    return left;
  };
  return builtins::fold(count, init, element, op);
}

// The algorithms, without their policy. One that does not fit is left to the library, which runs it in order.
namespace policies {

template <class T>
T& any();

template <class... Iterator>
using IfRandomAccess = decltype(((void)*(any<Iterator>() + (any<Iterator>() - any<Iterator>())), ...));

/// The library may join two elements before it converts them, so converting each must lose nothing.
template <class T, class Element, class Value = __remove_cvref(Element)>
using IfFolds = char (*)[__is_trivially_copyable(T) && __is_convertible(Element, T) &&
                         !(__is_integral(T) && (__is_floating_point(Value) || sizeof(Value) > sizeof(T)))];

template <class It, class Count, class F, class = IfRandomAccess<It>>
INLAY_NATIVE It for_each_n(It first, Count count, F f) {
  const long length = count;
  builtins::share_out([&](long i) { (void)f(*(first + i)); }, length);
  return length > 0 ? first + length : first;
}

template <class It, class F, class = IfRandomAccess<It>>
INLAY_NATIVE void for_each(It first, It last, F f) {
  builtins::share_out([&](long i) { (void)f(*(first + i)); }, static_cast<long>(last - first));
}

template <class In, class Out, class F, class = IfRandomAccess<In, Out>>
INLAY_NATIVE Out transform(In first, In last, Out out, F f) {
  const long length = last - first;
  builtins::share_out([&](long i) { *(out + i) = f(*(first + i)); }, length);
  return out + length;
}

template <class In, class Other, class Out, class F, class = IfRandomAccess<In, Other, Out>>
INLAY_NATIVE Out transform(In first, In last, Other other, Out out, F f) {
  const long length = last - first;
  builtins::share_out([&](long i) { *(out + i) = f(*(first + i), *(other + i)); }, length);
  return out + length;
}

template <class In, class Out, class = IfRandomAccess<In, Out>>
INLAY_NATIVE Out copy(In first, In last, Out out) {
  const long length = last - first;
  builtins::share_out([&](long i) { *(out + i) = *(first + i); }, length);
  return out + length;
}

template <class It, class T, class = IfRandomAccess<It>>
INLAY_NATIVE void fill(It first, It last, const T& value) {
  builtins::share_out([&](long i) { *(first + i) = value; }, static_cast<long>(last - first));
}

template <class T, class Element, class Op>
INLAY_INDEPENDENT T fold_apart(long count, T init, const Element& element, Op op) {
  return builtins::fold(count, init, element, op);
}

template <class It, class T, class Op, class F, class = IfRandomAccess<It>,
          IfFolds<T, decltype(any<F>()(*any<It>()))> = nullptr>
INLAY_NATIVE T transform_reduce(It first, It last, T init, Op op, F f) {
  return policies::fold_apart(last - first, init, [&](long i) -> T { return f(*(first + i)); }, op);
}

template <class It, class Other, class T, class Op, class F, class = IfRandomAccess<It, Other>,
          IfFolds<T, decltype(any<F>()(*any<It>(), *any<Other>()))> = nullptr>
INLAY_NATIVE T transform_reduce(It first, It last, Other other, T init, Op op, F f) {
  return policies::fold_apart(
      last - first, init, [&](long i) -> T { return f(*(first + i), *(other + i)); }, op);
}

template <class It, class Other, class T, class = IfRandomAccess<It, Other>,
          IfFolds<T, decltype(*any<It>() * *any<Other>())> = nullptr>
INLAY_NATIVE T transform_reduce(It first, It last, Other other, T init) {
  return policies::fold_apart(
      last - first, init, [&](long i) -> T { return *(first + i) * *(other + i); },
      [](T& left, T& right) -> T { return left + right; });
}

template <class It, class T, class Op, class = IfRandomAccess<It>, IfFolds<T, decltype(*any<It>())> = nullptr>
INLAY_NATIVE T reduce(It first, It last, T init, Op op) {
  return policies::fold_apart(last - first, init, [&](long i) -> T { return *(first + i); }, op);
}

template <class It, class T = __remove_cvref(decltype(*any<It>())), class = IfRandomAccess<It>,
          IfFolds<T, decltype(*any<It>())> = nullptr>
INLAY_NATIVE T reduce(It first, It last, T init = T()) {
  return policies::reduce(first, last, init, [](T& left, T& right) -> T { return left + right; });
}

template <class It, class Test, class = IfRandomAccess<It>>
INLAY_NATIVE long count_if(It first, It last, Test test) {
  return policies::fold_apart(
      last - first, 0L, [&](long i) { return test(*(first + i)) ? 1L : 0L; },
      [](long left, long right) { return left + right; });
}

}  // namespace policies

// The frontend calls an algorithm through one of these, so that C++ chooses among its overloads.
#define INLAY_ALGORITHM(name)                                               \
  template <class... Arguments>                                             \
  INLAY_NATIVE auto parallel_##name(Arguments... arguments)                 \
      -> decltype(policies::name(static_cast<Arguments&&>(arguments)...)) { \
    return policies::name(static_cast<Arguments&&>(arguments)...);          \
  }
INLAY_ALGORITHM(copy)
INLAY_ALGORITHM(count_if)
INLAY_ALGORITHM(fill)
INLAY_ALGORITHM(for_each)
INLAY_ALGORITHM(for_each_n)
INLAY_ALGORITHM(reduce)
INLAY_ALGORITHM(transform)
INLAY_ALGORITHM(transform_reduce)
#undef INLAY_ALGORITHM

/// The iterations of a loop that counts with an iterator. `beyond` is 1 if it includes the bound.
template <class It, class = policies::IfRandomAccess<It>>
INLAY_NATIVE long steps_between(const It& first, const It& bound, long step, long beyond) {
  const long stride = step > 0 ? step : -step;
  const long distance = (step > 0 ? bound - first : first - bound) + beyond;
  return distance > 0 ? (distance - 1) / stride + 1 : 0;
}
template <class It>
INLAY_NATIVE It stepped(It& first, long step, long steps) {
  return first + step * steps;
}

/// OpenMP's private copies of an object.
template <class T>
INLAY_NATIVE auto private_copy(const T& original) -> decltype(T(original)) {
  return T(original);
}
template <class T>
INLAY_NATIVE auto private_object() -> decltype(T()) {
  return T();
}

}  // namespace inlay::builtins
// NOLINTEND(readability-identifier-naming)

#undef INLAY_NATIVE
#undef INLAY_ADOPTED
#undef INLAY_INDEPENDENT
