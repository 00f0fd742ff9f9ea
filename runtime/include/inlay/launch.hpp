// Calling an entry point on the device.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "inlay/arguments.hpp"
#include "inlay/glue.hpp"
#include "inlay/stream.hpp"

namespace inlay {

/// One to three dimensions. They are wide and signed so that `launch` sees a wrong value as it was given.
struct Dimensions {
  template <std::integral X, std::integral Y = int, std::integral Z = int>
  constexpr Dimensions(X width, Y height = 1, Z depth = 1)
      : x(static_cast<long long>(width)),
        y(static_cast<long long>(height)),
        z(static_cast<long long>(depth)) {}

  long long x, y, z;
};

/// The threads of a launch.
struct Grid {
  Dimensions blocks = 1;
  Dimensions threads = 1;  // in each block
  std::size_t sharedBytes = 0;
};

/// CUDA text for a function that is marked INLAY_SUPPLIED_FUNCTION.
struct Body {
  glue::EntryKey function;
  std::string text;
  bool isExpression;
};

/// What stands between the function's braces. It knows the parameters by the names in the declaration.
template <auto function>
Body body(std::string text) {
  return {glue::keyOf(function), std::move(text), false};
}

/// The same for a function that returns the value of one expression.
template <auto function>
Body expression(std::string text) {
  return {glue::keyOf(function), std::move(text), true};
}

namespace detail {

/// Runs the entry point registered under `key`, and waits. A null `grid` leaves the size to the device.
/// A `specialized` kernel has the first arguments already.
void launch(const glue::EntryKey& key, const Grid* grid, std::span<const HostArgument> arguments,
            std::span<std::byte> result, std::span<const Body> bodies = {},
            const Specialization* specialized = nullptr);

/// The same on a stream. What would be thrown is kept in the outcome.
std::shared_ptr<Outcome> launchOn(StreamState& stream, const glue::EntryKey& key, const Grid* grid,
                                  std::span<const HostArgument> arguments, std::size_t resultSize,
                                  std::span<const Body> bodies, const Specialization* specialized = nullptr);

/// A launch that lacks only its arguments. It owns its texts, so it can be kept for many launches. `Where` is
/// Stream* for one on a stream, and otherwise std::nullptr_t.
template <auto entry, class Result, class Where, std::size_t bodyCount, class... Parameters>
class Call {
  static_assert(!std::is_reference_v<Result>, "an entry point cannot return a reference into the device");
  using Returned = std::conditional_t<std::is_null_pointer_v<Where>, Result, Pending<Result>>;

 public:
  constexpr Call() = default;
  Call(Where stream, std::array<Body, bodyCount> bodies, const SharedSpecialization& kernel)
      : stream_(stream), bodies_(std::move(bodies)), kernel_(kernel) {}

  void aimAt(const SharedSpecialization& kernel) { kernel_ = kernel; }

  // NOLINTBEGIN(performance-unnecessary-value-param): arguments are passed as to the entry point
  INLAY_OWN_TO_LIBRARY Returned operator()(Parameters... arguments) const {
    return run(nullptr, {detail::describe(std::addressof(arguments))...});
  }

  INLAY_OWN_TO_LIBRARY Returned operator()(const Grid& grid, Parameters... arguments) const {
    return run(&grid, {detail::describe(std::addressof(arguments))...});
  }
  // NOLINTEND(performance-unnecessary-value-param)

  /// The same launch on a stream, which returns a Pending.
  [[nodiscard]] Call<entry, Result, Stream*, bodyCount, Parameters...> on(Stream& stream) const {
    return {&stream, bodies_, kernel_};
  }

  /// The same launch, with the bodies of the supplied functions that the entry point calls.
  template <std::same_as<Body>... Bodies>
    requires(bodyCount == 0)
  [[nodiscard]] Call<entry, Result, Where, sizeof...(Bodies), Parameters...> with(Bodies... bodies) const {
    return {stream_, {std::move(bodies)...}, kernel_};
  }

  INLAY_OWN_TO_LIBRARY Returned run(const Grid* grid,
                                    const std::array<HostArgument, sizeof...(Parameters)>& arguments) const {
    // The address also makes the linker take the entry point's object file, with its glue, from an archive.
    const glue::EntryKey key = glue::keyOf(entry);
    if constexpr (std::is_null_pointer_v<Where>) {
      return resultOf<Result>(
          [&](std::span<std::byte> result) { launch(key, grid, arguments, result, bodies_, kernel_.get()); });
    } else {
      constexpr bool kIsVoid = std::is_void_v<Result>;
      constexpr std::size_t kSize = kIsVoid ? 0 : sizeof(std::conditional_t<kIsVoid, char, Result>);
      return Returned(
          launchOn(StreamAccess::state(*stream_), key, grid, arguments, kSize, bodies_, kernel_.get()));
    }
  }

 private:
  Where stream_ = nullptr;
  std::array<Body, bodyCount> bodies_ = {};
  SharedSpecialization kernel_;
};

template <auto entry, class Result, class... Parameters>
class Launcher : public Call<entry, Result, std::nullptr_t, 0, Parameters...> {};

// Declared only, to take a signature apart. A noexcept function converts to one of these.
template <auto entry, class R, class... Ps>
Launcher<entry, R, Parameter<Ps>...> launcherFor(R (*)(Ps...));
template <auto entry, class R, class C, class... Ps>
Launcher<entry, R, ObjectArgument<C>, Parameter<Ps>...> launcherFor(R (C::*)(Ps...));
template <auto entry, class R, class C, class... Ps>
Launcher<entry, R, const C&, Parameter<Ps>...> launcherFor(R (C::*)(Ps...) const);
template <auto entry, class R, class C, class... Ps>
Launcher<entry, R, C&, Parameter<Ps>...> launcherFor(R (C::*)(Ps...) &);
template <auto entry, class R, class C, class... Ps>
Launcher<entry, R, const C&, Parameter<Ps>...> launcherFor(R (C::*)(Ps...) const&);
template <auto entry, class R, class C, class... Ps>
Launcher<entry, R, C&&, Parameter<Ps>...> launcherFor(R (C::*)(Ps...) &&);
template <auto entry, class R, class C, class... Ps>
Launcher<entry, R, const C&&, Parameter<Ps>...> launcherFor(R (C::*)(Ps...) const&&);

}  // namespace detail

/// `launch<entry>(args...)` and `launch<entry>(grid, args...)` compute `entry(args...)` on the device, wait,
/// and return its value. The object of a member function is the first argument. Throws Error.
/// `launch<entry>.on(stream)(args...)` returns a Pending instead.
///
/// It is an object with the entry point's own parameters, not a forwarding function, so that literals,
/// braces and bit-fields convert as in the ordinary call.
template <auto entry>
inline constexpr decltype(detail::launcherFor<entry>(entry)) launch{};

}  // namespace inlay
