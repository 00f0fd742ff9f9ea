// What glue puts in the place of a private entry point's name. Unlike glue_names.hpp's templates, these are
// declared where they are used, since an explicit instantiation must stand in a namespace round its template.
#pragma once

namespace inlay::glue {

template <auto address>
struct Overload {
  constexpr operator decltype(address)() const { return address; }  // NOLINT(google-explicit-constructor)
};

/// A cast picks one, as it would from the overloaded name.
template <auto... addresses>
struct Overloads : Overload<addresses>... {};

template <auto first, auto... others>
constexpr auto oneOrOverloads() {
  if constexpr (sizeof...(others) == 0) {
    return first;
  } else {
    return Overloads<first, others...>{};
  }
}

template <long long...>
struct Integers;

template <class...>
struct Arguments;

// Declared only: they turn the arguments of a function template into a type, in which 3 and 3UL are alike.
template <class... Ts>
Arguments<Ts...>* argumentsOf();
template <auto n, auto... ns>
Integers<static_cast<long long>(n), static_cast<long long>(ns)...>* argumentsOf();
template <class T, auto n, auto... ns>
Arguments<T, decltype(argumentsOf<n, ns...>())>* argumentsOf();
template <auto n, class T, class... Ts>
Arguments<decltype(argumentsOf<n>()), T, Ts...>* argumentsOf();

}  // namespace inlay::glue

#ifdef __clang__
#define INLAY_ALLOW_PLAIN_FRIEND
#else
#define INLAY_ALLOW_PLAIN_FRIEND _Pragma("GCC diagnostic ignored \"-Wnon-template-friend\"")
#endif

// clang-format off
// Defines `key<Class>()` as `&Class::name`, and `key<Class, decltype(argumentsOf<A>())>()` as `&Class::name<A>`.
// Where that is private or a template, INLAY_LEND must follow for the class and the arguments.
#define INLAY_LENDER(key, name)                                                                            \
  _Pragma("GCC diagnostic push") INLAY_ALLOW_PLAIN_FRIEND                                                  \
  namespace {                                                                                              \
  struct key##_use {};                                                                                     \
  template <class, class> struct key##_tag { friend constexpr auto inlay_lent(key##_tag); };               \
  template <class Class, class Arguments, auto... addresses> struct key##_lender {                         \
    friend constexpr auto inlay_lent(key##_tag<Class, Arguments>) {                                        \
      return ::inlay::glue::oneOrOverloads<addresses...>();                                                \
    }                                                                                                      \
  };                                                                                                       \
  template <class Class, class Arguments = key##_use> constexpr auto key() {                               \
    if constexpr (requires { requires __is_same(Arguments, key##_use); &Class::name; }) return &Class::name;\
    else return inlay_listed_entry_point(key##_use{}, static_cast<Class*>(nullptr), Arguments{});          \
  }                                                                                                        \
  }                                                                                                        \
  _Pragma("GCC diagnostic pop")

#define INLAY_UNWRAP(...) __VA_ARGS__

// An explicit instantiation may name what is private. The class declares it, and may be a base of the one named.
#define INLAY_LEND(key, addresses, arguments, ...)                                                         \
  namespace {                                                                                              \
  template struct key##_lender<__VA_ARGS__, arguments, INLAY_UNWRAP addresses>;                            \
  [[maybe_unused]] constexpr auto inlay_listed_entry_point(key##_use, __VA_ARGS__*, arguments) {           \
    return inlay_lent(key##_tag<__VA_ARGS__, arguments>{});                                                \
  }                                                                                                        \
  }
// clang-format on
