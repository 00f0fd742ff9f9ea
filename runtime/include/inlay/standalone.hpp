// Launching a kernel of any .cu file, which needs neither glue nor the transpiler.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "inlay/launch.hpp"

namespace inlay {
namespace detail {

class StandaloneState;

/// All that is known of a type on both the host and the device.
struct PlainType {
  using Kind = glue::Contents::Kind;  // Opaque stands for void

  Kind kind = Kind::Opaque;
  std::size_t size = 0;

  bool operator==(const PlainType&) const = default;
};

template <class T>
constexpr PlainType plainTypeOf() {
  using enum PlainType::Kind;
  if constexpr (std::is_enum_v<T>) {
    return plainTypeOf<std::underlying_type_t<T>>();
  } else if constexpr (std::is_integral_v<T> && sizeof(T) <= sizeof(long long)) {
    return {std::is_same_v<T, bool> ? Bool : std::is_signed_v<T> ? Signed : Unsigned, sizeof(T)};
  } else {
    return {std::is_floating_point_v<T> ? Floating : Record, sizeof(T)};
  }
}

struct StandaloneArgument {
  enum class Given : unsigned char { Value, Null, Buffer, ConstBuffer };

  Given given;
  PlainType type = {};         // of the value, or of the Buffer's elements
  const void* data = nullptr;  // the value, or the elements on the device
  std::size_t count = 0;       // of the elements
  long double number = 0;      // holds any number exactly
};

template <class T>
StandaloneArgument standaloneArgument(T& value) {
  using enum StandaloneArgument::Given;
  using Plain = std::remove_cv_t<T>;
  if constexpr (std::is_null_pointer_v<T>) {
    return {Null};
  } else if constexpr (kIsBuffer<Plain>) {
    return {std::is_const_v<T> ? ConstBuffer : Buffer,
            plainTypeOf<std::remove_cvref_t<decltype(*value.data())>>(),
            static_cast<const void*>(value.data()), value.size()};
  } else {
    // A std::array holds its elements, and any other range leads to them.
    constexpr bool kIsRange = requires { value.begin(); } && !requires { sizeof(std::tuple_size<Plain>); };
    static_assert(
        std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_array_v<T> && !kIsRange,
        "a StandaloneKernel takes numbers, plain structs, nullptr and Buffers; copy host memory into "
        "an inlay::Buffer, or use Buffer::wrap for memory that is on the device");
    StandaloneArgument argument{Value, plainTypeOf<Plain>(), std::addressof(value)};
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>)
      argument.number = static_cast<long double>(value);
    return argument;
  }
}

void launch(const StandaloneState& kernel, const Grid& grid, std::span<const StandaloneArgument> arguments);
Pending<void> launchOn(Stream& stream, const StandaloneState& kernel, const Grid& grid,
                       std::span<const StandaloneArgument> arguments);

}  // namespace detail

/// A __global__ function of a .cu file. Copies are cheap, and several threads may launch one. Throws Error.
class StandaloneKernel {
 public:
  /// Reads and compiles the file. `name` is as in C++, such as "blas::scale<float>".
  StandaloneKernel(const std::string& file, const std::string& name,
                   const std::vector<std::string>& includeDirectories = {});

  /// Checks the arguments against the kernel's parameters, runs it on exactly `grid`, and waits.
  template <class... Arguments>
  void operator()(const Grid& grid, Arguments&&... arguments) const {
    detail::launch(*state_, grid, Described<Arguments...>{detail::standaloneArgument(arguments)...});
  }

  /// The same launch on a stream, which returns a Pending<void>. Wrong arguments are still thrown at once.
  [[nodiscard]] auto on(Stream& stream) const {
    return [&stream, state = state_]<class... Arguments>(const Grid& grid, Arguments&&... arguments) {
      return detail::launchOn(stream, *state, grid,
                              Described<Arguments...>{detail::standaloneArgument(arguments)...});
    };
  }

 private:
  template <class... Arguments>
  using Described = std::array<detail::StandaloneArgument, sizeof...(Arguments)>;

  const detail::StandaloneState* state_;  // lasts as long as the process
};

}  // namespace inlay
