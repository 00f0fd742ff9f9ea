// How generated glue gets at types and members that it could not name in ordinary code.
#pragma once

#include <cstring>  // for extents
#include <inlay/glue.hpp>
#include <inlay/random.hpp>  // the configuration may bring the stream into a source that knows nothing of inlay
#include <optional>
#include <vector>

namespace inlay::glue {

// An explicit instantiation may name private things, and the friend that it defines then hands them out.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
template <class Source, int Number>
struct Key {
  friend constexpr auto exposed(Key);
};
#pragma GCC diagnostic pop

template <class Source, int Number, class T>
struct ExposeType {
  friend constexpr auto exposed(Key<Source, Number>) { return std::type_identity<T>{}; }
};

template <class Source, int Number, auto Address>
struct ExposeAddress {
  friend constexpr auto exposed(Key<Source, Number>) { return Address; }
};

/// Where the result of a function that hands out a static is. A copy lasts until this thread's next launch.
template <auto accessor>
const void* resultOf() {
  using Result = decltype(accessor());
  if constexpr (std::is_reference_v<Result>) {
    return std::addressof(accessor());
  } else {
    thread_local std::optional<Result> result;
    return std::addressof(result.emplace(accessor()));
  }
}

/// An integer in an argument's image, in a type that holds the products of such.
template <class T>
long double numberAt(const std::byte* place) {
  T value;
  std::memcpy(&value, place, sizeof(T));
  return static_cast<long double>(value);
}

template <class T>
long double magnitudeAt(const std::byte* place) {
  const long double number = numberAt<T>(place);
  return number < 0 ? -number : number;
}

/// The part of an object that has this member, even if it is a private base.
template <class Object, class Member, class Base>
const Base& ownerOf(const Object& object, Member Base::* /*member*/) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wuseless-cast"
  return (const Base&)object;  // no other cast ignores access
#pragma GCC diagnostic pop
}

/// The value of an extent. One that is negative, or has wrapped from that, comes out too large for any array.
template <class Number>
std::size_t countOf(Number value) {
  if constexpr (std::is_same_v<Number, unsigned>) {
    return value >= 0xFFFF0000U ? static_cast<std::size_t>(static_cast<int>(value)) : value;
  } else {
    return static_cast<std::size_t>(static_cast<std::ptrdiff_t>(value));
  }
}

// Stand-ins for classes that are local to a function, or to a source that has no glue.
template <std::size_t Size>
struct Bytes {
  char bytes[Size];
};

struct Polymorphic {
  virtual ~Polymorphic() = default;
};

/// The bytes that a global had before any constructor ran, which are those that the kernel assumes.
template <std::size_t Size>
class InitialValue {
 public:
  void remember(const void* global) { std::memcpy(bytes_, global, Size); }

  const void* check(const void* global, const char* name) const {
    if (std::memcmp(bytes_, global, Size) != 0) throwChangedGlobal(name);
    return global;
  }

 private:
  char bytes_[Size] = {};
};

}  // namespace inlay::glue
