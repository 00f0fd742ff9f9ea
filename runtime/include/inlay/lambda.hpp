// What glue wraps round the lambdas of a source, since compilers agree neither on a closure's name nor on its
// layout.
#pragma once

#include <memory>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "inlay/glue.hpp"

namespace inlay::glue {

/// Template arguments that tell apart the instances of one lambda.
template <class... Ts>
struct Types {
  static std::string identity() { return (std::string() + ... + one<Ts>()); }

 private:
  template <class T>
  static std::string one() {
    using Referent = std::remove_reference_t<T>;
    return identityOf(typeid(Referent)) + (std::is_const_v<Referent> ? " const" : "") +
           (std::is_lvalue_reference_v<T> ? "&" : "") + (std::is_rvalue_reference_v<T> ? "&&" : "") + ",";
  }
};

template <auto... values>
struct Values {
  static std::string identity() {
    return (std::string() + ... + (std::to_string(static_cast<long long>(values)) + ","));
  }
};

/// One instance of the lambda that the transpiler gave this number.
template <unsigned long long number, class... Arguments>
struct Site {
  static std::string identity() {
    return "lambda " + std::to_string(number) + "<" + (std::string() + ... + Arguments::identity()) + ">";
  }
};

/// Lets `identityOf` and `lambdaAt` know a lambda. `address` may be null.
void noteLambda(const std::type_info& type, FunctionAddress address, std::string (*identity)());

template <class Site, class Closure>
struct Note {
  static inline const bool isTaken = [] {
    FunctionAddress address = nullptr;
    if constexpr (requires { +Closure{}; }) address = reinterpret_cast<FunctionAddress>(+Closure{});
    noteLambda(typeid(Closure), address, Site::identity);
    return true;
  }();
};

/// Returns a lambda as it is. The program notes it as it starts.
template <class Site, class Closure>
constexpr Closure noted(Closure closure) {
  static_cast<void>(&Note<Site, Closure>::isTaken);
  return closure;
}

/// Stands for a lambda that is written as the argument of `map` or `reduce`.
template <class Place, class Captures, class Closure>
struct Lambda {
  using Site = Place;
  using Original = Closure;

  /// Has the original's captures, and calls its argument with each of them. It lasts as long as the call.
  const Captures& captures;
};

/// `original` would make the user's lambda. It is there for the compiler to check, and is never called.
template <class Site, class Captures, class Original>
Lambda<Site, Captures, std::invoke_result_t<Original>> lambda(const Captures& captures,
                                                              Original /*original*/) {
  return {captures};
}

}  // namespace inlay::glue
