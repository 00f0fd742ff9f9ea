// Checking a launch against the ordinary call.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "inlay/launch.hpp"

namespace inlay {

/// Floating-point values a and b agree if |a - b| <= absolute + relative * max(|a|, |b|).
struct Tolerance {
  std::optional<double> relative = {};  // by default 1e-4 for float and 1e-10 for double
  std::optional<double> absolute = {};  // by default 1e-6 for float and 1e-12 for double
};

/// What `verify` found.
struct [[nodiscard]] Report {
  bool agrees = false;
  std::size_t differences = 0;  // the values beyond the tolerance
  std::string message;

  explicit operator bool() const { return agrees; }
};

std::ostream& operator<<(std::ostream& stream, const Report& report);

namespace detail {

/// The two runs that are compared. The arguments of the call differ only in having copies of those passed by
/// value.
struct Runs {
  glue::EntryKey key;
  const Grid* grid;
  std::span<const HostArgument> launchArguments;
  std::span<const HostArgument> callArguments;
  std::size_t resultSize;
  void (*call)(std::span<const HostArgument> arguments, std::byte* result);
  const Specialization* specialized = nullptr;  // runs in the launch's place
};

Report verify(const Runs& runs, const Tolerance& tolerance);

/// The ordinary call's argument for a parameter of type `Declared`.
template <class Declared>
class CallArgument {
  using Value = std::remove_reference_t<Declared>;
  static_assert(std::is_reference_v<Declared> || std::is_copy_constructible_v<Value>,
                "verify needs two of each argument that is passed by value; pass this one by reference");

 public:
  explicit CallArgument(const HostArgument& original) : original_(original), value_(valueOf(original)) {}

  HostArgument describe() const {
    HostArgument argument = original_;
    argument.value = static_cast<const void*>(std::addressof(value_));
    return argument;
  }

  static Declared&& pass(const HostArgument& argument) { return static_cast<Declared&&>(valueOf(argument)); }

 private:
  static Value& valueOf(const HostArgument& argument) {
    return *static_cast<Value*>(const_cast<void*>(argument.value));
  }

  HostArgument original_;
  std::conditional_t<std::is_reference_v<Declared>, Value&, Value> value_;
};

/// Stands for the object of a member function with no qualifier.
template <class Class>
struct Unqualified;

template <class Class>
struct ParameterFor<Unqualified<Class>> : std::type_identity<ObjectArgument<Class>> {};

template <class Class>
class CallArgument<Unqualified<Class>> : public CallArgument<Class&> {
 public:
  using CallArgument<Class&>::CallArgument;
};

template <auto entry, class Result, class... Declared>
class Verifier {
  using Arguments = std::array<HostArgument, sizeof...(Declared)>;

 public:
  // NOLINTBEGIN(performance-unnecessary-value-param): arguments are passed as to the entry point
  INLAY_OWN_TO_LIBRARY Report operator()(Parameter<Declared>... arguments) const {
    return run(nullptr, {}, {detail::describe(std::addressof(arguments))...});
  }

  INLAY_OWN_TO_LIBRARY Report operator()(const Grid& grid, Parameter<Declared>... arguments) const {
    return run(&grid, {}, {detail::describe(std::addressof(arguments))...});
  }

  INLAY_OWN_TO_LIBRARY Report operator()(const Tolerance& tolerance, Parameter<Declared>... arguments) const {
    return run(nullptr, tolerance, {detail::describe(std::addressof(arguments))...});
  }

  INLAY_OWN_TO_LIBRARY Report operator()(const Grid& grid, const Tolerance& tolerance,
                                         Parameter<Declared>... arguments) const {
    return run(&grid, tolerance, {detail::describe(std::addressof(arguments))...});
  }

  INLAY_OWN_TO_LIBRARY Report operator()(const KernelOf<entry>& kernel,
                                         Parameter<Declared>... arguments) const {
    return run(nullptr, {}, {detail::describe(std::addressof(arguments))...}, kernel.made().get());
  }

  INLAY_OWN_TO_LIBRARY Report operator()(const KernelOf<entry>& kernel, const Grid& grid,
                                         Parameter<Declared>... arguments) const {
    return run(&grid, {}, {detail::describe(std::addressof(arguments))...}, kernel.made().get());
  }

  INLAY_OWN_TO_LIBRARY Report operator()(const KernelOf<entry>& kernel, const Tolerance& tolerance,
                                         Parameter<Declared>... arguments) const {
    return run(nullptr, tolerance, {detail::describe(std::addressof(arguments))...}, kernel.made().get());
  }

  INLAY_OWN_TO_LIBRARY Report operator()(const KernelOf<entry>& kernel, const Grid& grid,
                                         const Tolerance& tolerance, Parameter<Declared>... arguments) const {
    return run(&grid, tolerance, {detail::describe(std::addressof(arguments))...}, kernel.made().get());
  }
  // NOLINTEND(performance-unnecessary-value-param)

 private:
  INLAY_OWN_TO_LIBRARY static Report run(const Grid* grid, const Tolerance& tolerance,
                                         const Arguments& arguments,
                                         const Specialization* specialized = nullptr) {
    const glue::EntryKey key = glue::keyOf(entry);
    return [&]<std::size_t... i>(std::index_sequence<i...>) {
      std::tuple<CallArgument<Declared>...> copies{arguments[i]...};
      const Arguments described{std::get<i>(copies).describe()...};
      constexpr std::size_t kResultSize = std::is_void_v<Result> ? 0 : sizeof(Stored);
      return verify({key, grid, arguments, described, kResultSize, call<i...>, specialized}, tolerance);
    }(std::index_sequence_for<Declared...>());
  }

  using Stored = std::conditional_t<std::is_void_v<Result>, char, std::remove_cv_t<Result>>;

  template <std::size_t... i>
  static void call([[maybe_unused]] std::span<const HostArgument> arguments, std::byte* result) {
    const auto invoke = [&] { return std::invoke(entry, CallArgument<Declared>::pass(arguments[i])...); };
    if constexpr (std::is_void_v<Result>) {
      invoke();
    } else {
      const Stored value = invoke();
      std::memcpy(result, static_cast<const void*>(std::addressof(value)), sizeof(Stored));
    }
  }
};

// Declared only, to take a signature apart.
template <auto entry, class R, class... Ps>
Verifier<entry, R, Ps...> verifierFor(R (*)(Ps...));
template <auto entry, class R, class C, class... Ps>
Verifier<entry, R, Unqualified<C>, Ps...> verifierFor(R (C::*)(Ps...));
template <auto entry, class R, class C, class... Ps>
Verifier<entry, R, const C&, Ps...> verifierFor(R (C::*)(Ps...) const);
template <auto entry, class R, class C, class... Ps>
Verifier<entry, R, C&, Ps...> verifierFor(R (C::*)(Ps...) &);
template <auto entry, class R, class C, class... Ps>
Verifier<entry, R, const C&, Ps...> verifierFor(R (C::*)(Ps...) const&);
template <auto entry, class R, class C, class... Ps>
Verifier<entry, R, C&&, Ps...> verifierFor(R (C::*)(Ps...) &&);
template <auto entry, class R, class C, class... Ps>
Verifier<entry, R, const C&&, Ps...> verifierFor(R (C::*)(Ps...) const&&);

}  // namespace detail

/// `verify<entry>([kernel,] [grid,] [tolerance,] args...)` runs the launch and the ordinary call on the same
/// inputs, and compares what they write and return. The arguments are left with the launch's results. Throws
/// Error if no kernel takes them. A specialised `kernel` gets only the later arguments, but the call needs
/// all.
template <auto entry>
inline constexpr decltype(detail::verifierFor<entry>(entry)) verify{};

}  // namespace inlay
