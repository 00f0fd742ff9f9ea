// A kernel that is made for the objects that a program has composed.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <type_traits>

#include "inlay/launch.hpp"
#include "inlay/verify.hpp"

namespace inlay {
namespace detail {

// These two are in the library inlay_specialize.
SharedSpecialization specialize(const glue::EntryKey& key, std::span<const HostArgument> leading);
std::string sourceOf(const SharedSpecialization& kernel);

template <class T>
inline constexpr bool kIsResident = false;
template <class T>
inline constexpr bool kIsResident<Resident<T>> = true;

template <class... Arguments>
concept AnyResident = (kIsResident<std::remove_cvref_t<Arguments>> || ...);

}  // namespace detail

/// What `specialize` returns. It is called with the remaining arguments, as `launch` is. Copies share the
/// code and the data, and several threads may call them.
template <auto entry, class Result, class... Parameters>
class Specialized : public detail::ResidentLauncher<entry, Result, Parameters...>,
                    public detail::KernelOf<entry> {
  using Launchers = detail::ResidentLauncher<entry, Result, Parameters...>;
  using OnStream = detail::Call<entry, Result, Stream*, 0, Parameters...>;

 public:
  explicit Specialized(const detail::SharedSpecialization& made) : detail::KernelOf<entry>(made) {
    Launchers::aimAt(made);
  }

  using Launchers::operator();

  // NOLINTBEGIN(performance-unnecessary-value-param): arguments are passed as to the entry point
  INLAY_OWN_TO_LIBRARY Pending<Result> operator()(Stream& stream, Parameters... arguments) const {
    return OnStream(&stream, {}, this->made()).run(nullptr, {detail::describe(std::addressof(arguments))...});
  }

  INLAY_OWN_TO_LIBRARY Pending<Result> operator()(Stream& stream, const Grid& grid,
                                                  Parameters... arguments) const {
    return OnStream(&stream, {}, this->made()).run(&grid, {detail::describe(std::addressof(arguments))...});
  }
  // NOLINTEND(performance-unnecessary-value-param)

  template <class... Arguments>
    requires detail::AnyResident<Arguments...>
  INLAY_OWN_TO_LIBRARY Pending<Result> operator()(Stream& stream, Arguments&&... arguments) const {
    return Launchers::on(stream)(std::forward<Arguments>(arguments)...);
  }

  /// The .cu that runs.
  [[nodiscard]] std::string source() const { return detail::sourceOf(this->made()); }
};

namespace detail {

template <class... Parameters>
struct Leading;

/// Has an overload for each number of leading arguments.
template <auto entry, class Result, class Taken, class... Remaining>
struct Specializer {
  struct None;
  void operator()(None) const = delete;
};

template <auto entry, class Result, class... Taken, class Next, class... Rest>
struct Specializer<entry, Result, Leading<Taken...>, Next, Rest...>
    : Specializer<entry, Result, Leading<Taken..., Next>, Rest...> {
  using Specializer<entry, Result, Leading<Taken..., Next>, Rest...>::operator();

  // NOLINTNEXTLINE(performance-unnecessary-value-param): arguments are passed as to the entry point
  [[nodiscard]] INLAY_OWN_TO_LIBRARY Specialized<entry, Result, Rest...> operator()(Taken... taken,
                                                                                    Next next) const {
#ifndef INLAY_SPECIALIZE
    static_assert(
        std::is_void_v<Specializer>,
        "inlay::specialize needs the option SPECIALIZE in inlay_add_kernels; by hand, pass --specialize to "
        "inlay, define INLAY_SPECIALIZE and link inlay_specialize");
#endif
    const HostArgument leading[] = {detail::describe(std::addressof(taken))...,
                                    detail::describe(std::addressof(next))};
    return Specialized<entry, Result, Rest...>(detail::specialize(glue::keyOf(entry), leading));
  }
};

template <auto entry, class Result, class... Parameters>
struct ResidentSpecializer : Specializer<entry, Result, Leading<>, Parameters...> {
  using Specializer<entry, Result, Leading<>, Parameters...>::operator();

  /// A Resident stands for the host's objects, since the kernel needs a copy of its own.
  template <class... Arguments>
    requires AnyResident<Arguments...>
  [[nodiscard]] INLAY_OWN_TO_LIBRARY auto operator()(Arguments&&... arguments) const {
    const auto onHost = []<class Argument>(Argument&& argument) -> decltype(auto) {
      if constexpr (AnyResident<Argument>) {
        return ResidentAccess::graph(argument);
      } else {
        return std::forward<Argument>(argument);
      }
    };
    return (*this)(onHost(std::forward<Arguments>(arguments))...);
  }
};

template <auto entry, class Result, class... Declared>
ResidentSpecializer<entry, Result, Parameter<Declared>...> specializerFor(
    Verifier<entry, Result, Declared...>);

}  // namespace detail

/// `specialize<entry>(leading...)` compiles a kernel for the first arguments of `entry` as they are now, and
/// needs them no longer. Throws Error.
template <auto entry>
inline constexpr decltype(detail::specializerFor(detail::verifierFor<entry>(entry))) specialize{};

}  // namespace inlay
