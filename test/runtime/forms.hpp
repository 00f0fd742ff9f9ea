// More builders of tables: closed sets, constants and contents.
#pragma once

#include "tables.hpp"

namespace inlay::test {

template <class T>
std::span<const T> keepAll(std::vector<T> values) {
  static auto* const kept = new std::vector<std::vector<T>>;
  return kept->emplace_back(std::move(values));
}

template <class T, class M>
std::size_t offsetIn(const T& object, const M& member) {
  return reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(&object);
}

template <class T>
glue::Case classCase(unsigned tag, const Layout* element, bool written = false) {
  return {keep(glue::HostType{.type = &typeid(T)}), tag, element, written};
}

/// Its cases are left to the caller, since they may lead back to it.
template <class Holder>
Layout* handle(Reader read = glue::readSmartPointer<Holder>) {
  Layout* layout = indirect(Form::Set, read, nullptr);
  layout->hostSize = sizeof(Holder);
  return layout;
}

inline const Layout* inPlace(Reader read, const Layout* element) {
  Layout layout = *embedded(read, nullptr, element);
  layout.form = Form::Indirect;
  return keep(layout);
}

template <class T>
inline constexpr glue::Contents kNumber{std::is_floating_point_v<T> ? glue::Contents::Kind::Floating
                                        : std::is_signed_v<T>       ? glue::Contents::Kind::Signed
                                                                    : glue::Contents::Kind::Unsigned,
                                        sizeof(T)};

template <class T>
const Layout* described(const glue::Contents& contents = kNumber<T>) {
  Layout layout = *bytes<T>();
  layout.contents = &contents;
  return keep(layout);
}

}  // namespace inlay::test
