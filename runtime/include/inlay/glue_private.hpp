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

}  // namespace inlay::glue

#ifdef __clang__
#define INLAY_ALLOW_PLAIN_FRIEND
#else
#define INLAY_ALLOW_PLAIN_FRIEND _Pragma("GCC diagnostic ignored \"-Wnon-template-friend\"")
#endif

// clang-format off
// Defines `key<Class>()` as `&Class::name`. Where that is private, INLAY_LEND must follow for the class.
#define INLAY_LENDER(key, name)                                                                            \
  _Pragma("GCC diagnostic push") INLAY_ALLOW_PLAIN_FRIEND                                                  \
  namespace {                                                                                              \
  struct key##_use {};                                                                                     \
  template <class> struct key##_tag { friend constexpr auto inlay_lent(key##_tag); };                      \
  template <class Class, auto... addresses> struct key##_lender {                                          \
    friend constexpr auto inlay_lent(key##_tag<Class>) {                                                   \
      return ::inlay::glue::oneOrOverloads<addresses...>();                                                \
    }                                                                                                      \
  };                                                                                                       \
  template <class Class> constexpr auto key() {                                                            \
    if constexpr (requires { &Class::name; }) return &Class::name;                                         \
    else return inlay_from(key##_use{}, static_cast<Class*>(nullptr));                                     \
  }                                                                                                        \
  }                                                                                                        \
  _Pragma("GCC diagnostic pop")

#define INLAY_UNWRAP(...) __VA_ARGS__

// An explicit instantiation may name what is private. The class declares it, and may be a base of the one named.
#define INLAY_LEND(key, addresses, ...)                                                                    \
  namespace {                                                                                              \
  template struct key##_lender<__VA_ARGS__, INLAY_UNWRAP addresses>;                                       \
  constexpr auto inlay_from(key##_use, __VA_ARGS__*) { return inlay_lent(key##_tag<__VA_ARGS__>{}); }      \
  }
// clang-format on
