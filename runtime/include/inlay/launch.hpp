// Calling an entry point on the device.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include "inlay/arguments.hpp"
#include "inlay/glue.hpp"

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

namespace detail {

/// Runs the entry point registered under `key`, and waits. A null `grid` leaves the size to the device.
void launch(const glue::EntryKey& key, const Grid* grid, std::span<const HostArgument> arguments,
            std::span<std::byte> result);

template <auto entry, class Result, class... Parameters>
class Launcher {
  static_assert(!std::is_reference_v<Result>, "an entry point cannot return a reference into the device");

 public:
  // NOLINTBEGIN(performance-unnecessary-value-param): arguments are passed as to the entry point
  Result operator()(Parameters... arguments) const {
    return run(nullptr, {detail::describe(std::addressof(arguments))...});
  }

  Result operator()(const Grid& grid, Parameters... arguments) const {
    return run(&grid, {detail::describe(std::addressof(arguments))...});
  }
  // NOLINTEND(performance-unnecessary-value-param)

 private:
  static Result run(const Grid* grid, const std::array<HostArgument, sizeof...(Parameters)>& arguments) {
    // The address also makes the linker take the entry point's object file, with its glue, from an archive.
    const glue::EntryKey key = glue::keyOf(entry);
    if constexpr (std::is_void_v<Result>) {
      launch(key, grid, arguments, {});
    } else {
      alignas(Result) std::byte result[sizeof(Result)];
      launch(key, grid, arguments, result);
      return std::move(*std::launder(reinterpret_cast<Result*>(result)));
    }
  }
};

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
///
/// It is an object with the entry point's own parameters, not a forwarding function, so that literals,
/// braces and bit-fields convert as in the ordinary call.
template <auto entry>
inline constexpr decltype(detail::launcherFor<entry>(entry)) launch{};

}  // namespace inlay
