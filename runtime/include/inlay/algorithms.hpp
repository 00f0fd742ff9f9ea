// map and reduce: kernels that take their operation at the call.
#pragma once

#ifdef INLAY_TRANSPILING
#pragma clang system_header  // so that errors are reported at the calls of these functions
#endif

#include <algorithm>
#include <functional>
#include <limits>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "inlay/inlay.hpp"
#include "inlay/lambda.hpp"
#include "inlay/launch.hpp"

namespace inlay {
namespace detail {

template <class U, class T>
constexpr bool kMayNotFit = std::is_arithmetic_v<T> && std::is_arithmetic_v<U> &&
                            (std::numeric_limits<U>::digits < std::numeric_limits<T>::digits ||
                             (std::is_signed_v<T> && !std::is_signed_v<U>));

template <class U, class T>
INLAY_ANNOTATE("inlay:native")
bool fits(T element) {
  const auto converted = static_cast<U>(element);
  bool keepsSign = true;
  if constexpr (!std::is_signed_v<U> && std::is_signed_v<T>) keepsSign = element >= 0;
  if constexpr (!std::is_signed_v<T> && std::is_signed_v<U>) keepsSign = converted >= 0;
  return keepsSign && !(static_cast<T>(converted) < element || static_cast<T>(converted) > element);
}

/// A kernel has only the last statement, and only if `op` makes another result of the element as it is.
template <class F, class U, class T>
INLAY_ANNOTATE("inlay:native")
INLAY_ANNOTATE("inlay:converts") void checkConversion(const F& op, U& total, T& element, U& other) {
  U converted = static_cast<U>(element);
  other = total;
  other = op(other, converted);
  total = op(total, element);
  if (!fits<U>(element)) __builtin_trap();
}

// The transpiler finds the entry points of the algorithms in this namespace.
namespace algorithms {

template <class T, class F>
INLAY_ENTRY_POINT void map(std::span<T> values, const F& f) {
  parallel_for(values.size(), [&](std::size_t i) {
    if constexpr (std::is_void_v<decltype(f(values[i]))>) {
      f(values[i]);
    } else {
      values[i] = f(values[i]);
    }
  });
}

template <class T, class U, class F>
INLAY_ENTRY_POINT void transform(std::span<const T> in, std::span<U> out, const F& f) {
  parallel_for(out.size(), [&](std::size_t i) { out[i] = f(in[i]); });
}

template <class T, class U, class F>
INLAY_ENTRY_POINT U reduce(std::span<const T> values, U init, const F& op) {
  const auto element = [&](std::size_t i) { return values[i]; };
#ifdef INLAY_TRANSPILING
  if constexpr (requires(T& item) {
                  requires kMayNotFit<U, T>;
                  op(init, item);
                }) {
    const auto checked = [&](std::size_t i) {
      T item = values[i];
      U total = init;
      U other = init;
      checkConversion(op, total, item, other);
      return item;
    };
    return parallel_reduce(values.size(), init, checked, op);
  }
  if constexpr (std::is_arithmetic_v<T>)
    return reduceInChunks(values.size(), init, element, op, values.data());
#endif
  return parallel_reduce(values.size(), init, element, op);
}

}  // namespace algorithms

template <class Range>
struct ElementOf : std::type_identity<std::ranges::range_value_t<Range>> {};

template <class T>
struct ElementOf<Buffer<T>> : std::type_identity<T> {};

template <class Range>
using Element = ElementOf<std::remove_cvref_t<Range>>::type;

template <class Range>
concept Sized =
    std::ranges::sized_range<Range> || std::is_same_v<std::remove_cvref_t<Range>, Buffer<Element<Range>>>;

/// The elements of a range in one piece of memory: where they are if they lie so, and otherwise in a copy.
template <class Range, class T>
class Gathered {
  using Value = std::remove_const_t<T>;
  static constexpr bool kIsInPlace =
      std::ranges::contiguous_range<Range> || std::is_same_v<std::remove_const_t<Range>, Buffer<Value>>;

 public:
  explicit Gathered(Range& range) : range_(range) {
    if constexpr (!kIsInPlace) {
      for (auto&& value : range) copy_.push_back({std::forward<decltype(value)>(value)});
    }
  }

  std::size_t size() const {
    return kIsInPlace ? static_cast<std::size_t>(std::ranges::size(range_)) : copy_.size();
  }

  Parameter<std::span<T>> argument() {
    if constexpr (!kIsInPlace) {
      return {reinterpret_cast<Value*>(copy_.data()), copy_.size()};
    } else if constexpr (std::ranges::contiguous_range<Range>) {
      return {std::ranges::data(range_), size()};
    } else {
      return range_;
    }
  }

  /// Empty for a copy, which overlaps nothing.
  std::span<const std::byte> bytesInPlace() const {
    if constexpr (!kIsInPlace) {
      return {};
    } else if constexpr (std::ranges::contiguous_range<Range>) {
      return std::as_bytes(std::span(std::ranges::data(range_), size()));
    } else {
      return std::as_bytes(std::span(range_.data(), size()));
    }
  }

  void scatter() {
    if constexpr (!kIsInPlace) {
      auto source = copy_.begin();
      for (auto&& target : range_) target = std::move(source++->value);
    }
  }

 private:
  // Unlike vector<Value>, a vector of these is contiguous for bool too.
  struct Slot {
    Value value;
  };

  Range& range_;
  std::vector<Slot> copy_;
};

template <class F>
struct OperationFor : std::type_identity<std::decay_t<F>> {};

template <class Site, class Captures, class Closure>
struct OperationFor<glue::Lambda<Site, Captures, Closure>> : std::type_identity<Closure> {};

template <class F>
using Operation = OperationFor<std::remove_cvref_t<F>>::type;

template <class Op, class... Arguments>
constexpr void requireCallable() {
  static_assert(std::is_invocable_v<const Op&, Arguments...>,
                "the operation must take these arguments, and not be mutable: its calls run in parallel");
}

/// Launches `entry`, whose last parameter is the operation. `Types` are its template arguments.
template <auto entry, class Types, class F, class... Arguments>
INLAY_OWN_TO_LIBRARY void launchWith(const char* algorithm, const F& operation, std::span<std::byte> result,
                                     const Arguments&... arguments) {
  const void* library = &glue::thisLibrary;
  const auto run = [&](glue::EntryKey key, const void* value) {
    key.library = library;
    const HostArgument described[] = {describe(std::addressof(arguments))..., {value}};
    launch(key, nullptr, described, result);
  };
  if constexpr (requires {
                  operation.captures;
                  typename F::Site;
                }) {
    static const std::string kIdentity = F::Site::identity();
    operation.captures([&](const auto&... captures) {
      const volatile void* const addresses[] = {std::addressof(captures)..., nullptr};
      run({nullptr, {}, kIdentity.c_str()}, static_cast<const void*>(addresses));
    });
  } else {
    static const std::string kIdentity = algorithm + Types::identity();
    glue::EntryKey key = glue::keyOf(entry);
    key.identity = kIdentity.c_str();
    const std::conditional_t<std::is_function_v<F>, F*, const F&> value = operation;
    run(key, static_cast<const void*>(std::addressof(value)));
  }
}

}  // namespace detail

/// Replaces each element x with `f(x)` on the device. An `f` that returns nothing changes x through a
/// reference.
template <detail::Sized Range, class F>
INLAY_OWN_TO_LIBRARY void map(Range&& values, const F& f) {
  using T = detail::Element<Range>;
  using Op = detail::Operation<F>;
  detail::requireCallable<Op, T&>();
  detail::Gathered<std::remove_reference_t<Range>, T> elements(values);
  detail::launchWith<&detail::algorithms::map<T, Op>, glue::Types<T, Op>>("map", f, {}, elements.argument());
  elements.scatter();
}

/// Sets each element of `out` to `f` of the one in `in`, on the device.
template <detail::Sized In, detail::Sized Out, class F>
INLAY_OWN_TO_LIBRARY void map(In&& in, Out&& out, const F& f) {
  using T = detail::Element<In>;
  using U = detail::Element<Out>;
  using Op = detail::Operation<F>;
  detail::requireCallable<Op, const T&>();
  detail::Gathered<std::remove_reference_t<In>, const T> inputs(in);
  detail::Gathered<std::remove_reference_t<Out>, U> outputs(out);
  detail::requireSameLength(inputs.size(), outputs.size());
  detail::requireSameOrApart(inputs.bytesInPlace(), outputs.bytesInPlace());
  detail::launchWith<&detail::algorithms::transform<T, U, Op>, glue::Types<T, U, Op>>(
      "transform", f, {}, inputs.argument(), outputs.argument());
  outputs.scatter();
}

/// `init` and the elements joined by `op`, in that order. Every run gives the same bits.
template <detail::Sized Range, class U, class F>
INLAY_OWN_TO_LIBRARY U reduce(Range&& values, U init, const F& op) {
  using T = detail::Element<Range>;
  using Op = detail::Operation<F>;
  detail::requireCallable<Op, U&, U&>();
  detail::Gathered<std::remove_reference_t<Range>, const T> elements(values);
  U total = init;
  detail::launchWith<&detail::algorithms::reduce<T, U, Op>, glue::Types<T, U, Op>>(
      "reduce", op, {reinterpret_cast<std::byte*>(std::addressof(total)), sizeof(U)}, elements.argument(),
      init);
  return total;
}

}  // namespace inlay
