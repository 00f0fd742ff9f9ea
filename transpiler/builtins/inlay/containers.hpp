// The containers whose elements lie apart on the host. On the device they are arrays in the order of
// iteration, and an iterator is a pointer.
#pragma once

#include <inlay/forms.hpp>

#include "vector.hpp"

// NOLINTBEGIN(readability-identifier-naming)
namespace inlay::builtins {

/// An unordered container. Each slot is 0, or holds the position, from 1, of the first element with some key.
template <class T>
struct Hashed {
  Vector<T> elements;
  Vector<unsigned> slots;

  // The frontend calls these.
  Hashed() {}  // NOLINT(modernize-use-equals-default)
  Hashed(const Hashed& other)
      : elements(other.elements), slots(other.slots) {}  // NOLINT(modernize-use-equals-default)
  Hashed(Hashed&& other) noexcept
      : elements(static_cast<Vector<T>&&>(other.elements)),
        slots(static_cast<Vector<unsigned>&&>(other.slots)) {}
};

template <class T>
Hashed<T>* hashed();

// The frontend puts the pointer itself, and an empty object, in the place of these.
template <class Iterator, class T>
Iterator as_iterator(T* pointer);
template <class Functor>
Functor stateless();

[[noreturn]] void index_out_of_range();
[[noreturn]] void key_missing();

/// `Container` is the library's class, and T its value_type.
template <class Container, class T>
struct Keys {
  static constexpr bool kIsSet = __is_same(T, typename Container::key_type);
  static constexpr bool kAreUnique =
      !__is_same(decltype(stateless<Container&>().insert(stateless<T>())), typename Container::iterator);

  [[clang::annotate("inlay:native")]] static const typename Container::key_type& of(const T& element) {
    if constexpr (kIsSet) {
      return element;
    } else {
      return element.first;
    }
  }
};

template <class Container, class T, class Key>
T* bound(const Vector<T>& sorted, const Key& key, bool isUpper) {
  const auto less = stateless<typename Container::key_compare>();
  T* first = sorted.data;
  for (Size count = sorted.size; count > 0;) {
    const Size half = count / 2;
    const auto& middle = Keys<Container, T>::of(first[half]);
    if (isUpper ? !less(key, middle) : less(middle, key)) {
      first += half + 1;
      count -= half + 1;
    } else {
      count = half;
    }
  }
  return first;
}

template <class Container, class Key>
[[clang::annotate("inlay:hashes")]] Size hash_of(const Key& key) {
  return stateless<typename Container::hasher>()(key);
}

/// Of an element that is not before the key.
template <class Container, class T, class Key>
bool has_key(const Vector<T>& /*sorted*/, const T& element, const Key& key) {
  return !stateless<typename Container::key_compare>()(key, Keys<Container, T>::of(element));
}
template <class Container, class T, class Key>
bool has_key(const Hashed<T>& /*hashed*/, const T& element, const Key& key) {
  return stateless<typename Container::key_equal>()(key, Keys<Container, T>::of(element));
}

template <class T>
T* end_of(const Vector<T>& sorted) {
  return sorted.data + sorted.size;
}
template <class T>
[[clang::annotate("inlay:native")]] T* end_of(const Hashed<T>& hashed) {
  return end_of(hashed.elements);
}

template <class Container, class T, class Key>
T* find(const Vector<T>& sorted, const Key& key) {
  T* const found = builtins::bound<Container>(sorted, key, false);
  return found != end_of(sorted) && builtins::has_key<Container>(sorted, *found, key) ? found
                                                                                      : end_of(sorted);
}
template <class Container, class T, class Key>
T* find(const Hashed<T>& hashed, const Key& key) {
  const Size count = hashed.slots.size;
  if (count == 0) return end_of(hashed);
  for (Size slot = glue::firstSlot(builtins::hash_of<Container>(key), count); hashed.slots.data[slot] != 0;
       slot = (slot + 1) & (count - 1)) {
    T* const element = hashed.elements.data + (hashed.slots.data[slot] - 1);
    if (builtins::has_key<Container>(hashed, *element, key)) return element;
  }
  return end_of(hashed);
}

/// Where the elements with this key end, which start at `first`.
template <class Container, class T, class Self, class Key>
T* end_of_key(const Self& self, T* first, const Key& key) {
  while (first != end_of(self) && builtins::has_key<Container>(self, *first, key)) ++first;
  return first;
}

// The frontend calls a member through the function that has its name after `keyed_`.
#define INLAY_LOOKUP(Yield, name)                                          \
  template <class Container, class T, class Result, class Self, class Key> \
  [[clang::annotate("inlay:native")]] Yield keyed_##name(const Self& self, const Key& key)

INLAY_LOOKUP(T*, find) { return builtins::find<Container>(self, key); }
INLAY_LOOKUP(bool, contains) { return builtins::find<Container>(self, key) != end_of(self); }
INLAY_LOOKUP(T*, lower_bound) { return builtins::bound<Container>(self, key, false); }
INLAY_LOOKUP(T*, upper_bound) { return builtins::bound<Container>(self, key, true); }
INLAY_LOOKUP(Size, count) {
  T* const first = builtins::find<Container>(self, key);
  return static_cast<Size>(builtins::end_of_key<Container>(self, first, key) - first);
}
INLAY_LOOKUP(Result, equal_range) {
  T* first = nullptr;
  if constexpr (__is_same(Self, Vector<T>)) {
    first = builtins::bound<Container>(self, key, false);
  } else {
    first = builtins::find<Container>(self, key);
  }
  using Iterator = typename Result::first_type;
  return Result(as_iterator<Iterator>(first),
                as_iterator<Iterator>(builtins::end_of_key<Container>(self, first, key)));
}
INLAY_LOOKUP(Result&, at) {
  T* const found = builtins::find<Container>(self, key);
  if (found == end_of(self)) index_out_of_range();
  return found->second;
}
INLAY_LOOKUP(Result&, subscript) {
  T* const found = builtins::find<Container>(self, key);
  if (found == end_of(self)) key_missing();
  return found->second;
}
#undef INLAY_LOOKUP

template <class Container, class T>
void index_keys(Hashed<T>& hashed) {
  const Size count = glue::slotsFor(hashed.elements.size);
  hashed.slots.resize(count);
  for (Size i = 0; i < hashed.elements.size; ++i) {
    Size slot =
        glue::firstSlot(builtins::hash_of<Container>(Keys<Container, T>::of(hashed.elements.data[i])), count);
    while (hashed.slots.data[slot] != 0) slot = (slot + 1) & (count - 1);
    hashed.slots.data[slot] = static_cast<unsigned>(i + 1);
  }
}

/// From braces. The elements of a map cannot be assigned, so their addresses are put in order first.
template <class Container, class T, class Self, class List>
Self keyed_from(const List& list) {
  using Own = Keys<Container, T>;
  constexpr bool kIsSorted = __is_same(Self, Vector<T>);
  Self self;
  Vector<const T*> order;
  order.reserve(list.size());
  for (const T& element : list) {
    Size position = order.size;
    const auto isSame = [&] {
      return builtins::has_key<Container>(self, element, Own::of(*order.data[position - 1]));
    };
    if constexpr (kIsSorted) {
      const auto less = stateless<typename Container::key_compare>();
      while (position > 0 && less(Own::of(element), Own::of(*order.data[position - 1]))) --position;
    } else {
      while (position > 0 && !isSame()) --position;
    }
    if (!Own::kAreUnique || position == 0 || !isSame()) order.emplace(order.data + position, &element);
  }
  Vector<T>* elements = nullptr;
  if constexpr (kIsSorted) {
    elements = &self;
  } else {
    elements = &self.elements;
  }
  elements->reserve(order.size);
  for (Size i = 0; i < order.size; ++i) elements->emplace_back(*order.data[i]);
  if constexpr (!kIsSorted) builtins::index_keys<Container>(self);
  return self;
}

template <class T>
void exchange(Vector<T>& one, Vector<T>& other) {
  one.swap(other);
}
template <class T>
void exchange(Hashed<T>& one, Hashed<T>& other) {
  one.elements.swap(other.elements);
  one.slots.swap(other.slots);
}

template <class Self, class From>
Self& assign_container(Self& self, From&& from) {
  Self taken(static_cast<From&&>(from));
  builtins::exchange(self, taken);
  return self;
}

// In the place of the library's algorithms, which look inside some of these containers' iterators.
template <class In>
long stepwise_distance(In first, In last) {
  return last - first;
}
template <class In, class Last, class Out>
Out stepwise_copy(In first, Last last, Out out) {
  for (; first != last; ++first, ++out) *out = *first;
  return out;
}
template <class Out, class Last, class Value>
void stepwise_fill(Out first, Last last, Value value) {
  for (; first != last; ++first) *first = value;
}
template <class In, class Last, class Other>
bool stepwise_equal(In first, Last last, Other other) {
  for (; first != last; ++first, ++other) {
    if (!(*first == *other)) return false;
  }
  return true;
}

/// libstdc++'s hash of strings and floating-point numbers, which is MurmurHash64A.
inline Size hash_bytes(const void* bytes, Size count, Size seed) {
  constexpr Size kFactor = 0xc6a4a7935bd1e995;
  const auto mixed = [](Size value) { return value ^ value >> 47; };
  Size hash = seed ^ count * kFactor;
  for (Size start = 0; start < count; start += 8) {
    Size word = 0;
    for (Size i = 0; i < 8 && start + i < count; ++i)
      word |= Size{static_cast<const unsigned char*>(bytes)[start + i]} << 8 * i;
    hash = (hash ^ (count - start < 8 ? word : mixed(word * kFactor) * kFactor)) * kFactor;
  }
  return mixed(mixed(hash) * kFactor);
}

}  // namespace inlay::builtins
// NOLINTEND(readability-identifier-naming)
