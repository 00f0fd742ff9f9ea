// std::vector on the device. Its two members are a span's, so the host's vectors are uploaded as those are.
// One that device code makes owns its elements, and the heap knows their capacity.
#pragma once

// NOLINTBEGIN(readability-identifier-naming)
namespace inlay::builtins {

using Size = decltype(sizeof 0);

// The frontend puts the heap's helpers in the place of these.
template <class T>
T* heap_allocate(Size count);
Size heap_count(const void* elements);

template <class Iterator>
auto distance(const Iterator& first, const Iterator& last, int /*preferred*/)
    -> decltype(Size(last - first)) {
  return last - first;
}
template <class Iterator>
Size distance(const Iterator& /*first*/, const Iterator& /*last*/, long /*otherwise*/) {
  return 0;
}

template <class T>
struct Vector {
  T* data = nullptr;
  Size size = 0;

  Vector() {}  // NOLINT(modernize-use-equals-default): the frontend calls it
  Vector(const Vector& other)
      : data(other.size != 0 ? heap_allocate<T>(other.size) : nullptr), size(other.size) {
    for (Size i = 0; i < size; ++i)
      ::new (static_cast<void*>(data + i)) T(static_cast<const T&>(other.data[i]));
  }
  Vector(Vector&& other) noexcept : data(other.data), size(other.size) {
    other.data = nullptr;
    other.size = 0;
  }
  ~Vector() {
    if constexpr (!__is_trivially_destructible(T)) truncate(0);
    __builtin_free(data);
  }
  Vector& operator=(const Vector&) = delete;

  void truncate(Size count) {
    if constexpr (!__is_trivially_destructible(T)) {
      for (Size i = count; i < size; ++i) data[i].~T();
    }
    size = count;
  }

  Size capacity() const { return data != nullptr ? heap_count(data) : 0; }

  void moveTo(T* elements) {
    for (Size i = 0; i < size; ++i) {
      if constexpr (__is_nothrow_constructible(T, T&&) || !__is_constructible(T, const T&)) {
        ::new (static_cast<void*>(elements + i)) T(static_cast<T&&>(data[i]));
      } else {
        ::new (static_cast<void*>(elements + i)) T(static_cast<const T&>(data[i]));
      }
    }
    const Size count = size;
    truncate(0);
    __builtin_free(data);
    data = elements;
    size = count;
  }

  void reserve(Size count) {
    if (count > capacity()) moveTo(heap_allocate<T>(count));
  }
  Size grown(Size more) const { return size + (more > size ? more : size); }
  void shrink_to_fit() {}

  // The arguments may be elements, so those move last.
  template <class... Arguments>
  T& emplace_back(Arguments&&... arguments) {
    T* const elements = size < capacity() ? data : heap_allocate<T>(grown(1));
    ::new (static_cast<void*>(elements + size)) T(static_cast<Arguments&&>(arguments)...);
    if (elements != data) moveTo(elements);
    return data[size++];
  }
  template <class Value>
  void push_back(Value&& value) {
    emplace_back(static_cast<Value&&>(value));
  }
  void pop_back() { truncate(size - 1); }
  void clear() { truncate(0); }

  template <class... Value>
  void resize(Size count, const Value&... value) {
    if (count <= size) return truncate(count);
    T* const elements = count <= capacity() ? data : heap_allocate<T>(grown(count - size));
    for (Size i = size; i < count; ++i) ::new (static_cast<void*>(elements + i)) T(value...);
    if (elements != data) moveTo(elements);
    size = count;
  }

  void swap(Vector& other) {
    T* const elements = data;
    const Size count = size;
    data = other.data;
    size = other.size;
    other.data = elements;
    other.size = count;
  }

  template <class Iterator>
  void append(Iterator first, Iterator last) {
    if (const Size more = builtins::distance(first, last, 0); size + more > capacity()) reserve(grown(more));
    for (; first != last; ++first) emplace_back(*first);
  }

  Vector& operator_assign(const Vector& other) {
    if (this != &other)
      assign(static_cast<const T*>(other.data), static_cast<const T*>(other.data + other.size));
    return *this;
  }
  Vector& operator_assign(Vector&& other) {
    Vector taken(static_cast<Vector&&>(other));
    swap(taken);
    return *this;
  }
  template <class List>
  auto operator_assign(const List& list) -> decltype(list.begin(), *this) {
    assign(list);
    return *this;
  }

  void assign(Size count, const T& value) {
    if (count > capacity()) clear();
    for (Size i = 0; i < size && i < count; ++i) data[i] = value;
    resize(count, value);
  }
  template <class Iterator>
  auto assign(Iterator first, Iterator last) -> decltype(void(*first)) {
    Size count = 0;
    for (; count < size && first != last; ++first) data[count++] = *first;
    truncate(count);
    append(first, last);
  }
  template <class List>
  void assign(const List& list) {
    assign(list.begin(), list.end());
  }

  template <class... Arguments>
  T* emplace(const T* position, Arguments&&... arguments) {
    const Size index = position - data;
    if (index == size) return &emplace_back(static_cast<Arguments&&>(arguments)...);
    T value(static_cast<Arguments&&>(arguments)...);
    emplace_back(static_cast<T&&>(data[size - 1]));
    for (Size i = size - 2; i > index; --i) data[i] = static_cast<T&&>(data[i - 1]);
    data[index] = static_cast<T&&>(value);
    return data + index;
  }
  template <class Value>
  T* insert(const T* position, Value&& value) {
    if constexpr (__is_same(__remove_cvref(Value), T)) {
      return emplace(position, static_cast<Value&&>(value));
    } else {
      return insert(position, value.begin(), value.end());
    }
  }
  T* insert(const T* position, Size count, const T& value) {
    const Size index = position - data;
    resize(size + count, value);
    return bringForward(index, size - count);
  }
  template <class Iterator>
  auto insert(const T* position, Iterator first, Iterator last) -> decltype(void(*first), data + 0) {
    const Size index = position - data;
    const Size end = size;
    append(first, last);
    return bringForward(index, end);
  }

  T* erase(const T* position) { return erase(position, position + 1); }
  T* erase(const T* first, const T* last) {
    const Size index = first - data;
    const Size count = last - first;
    for (Size i = index; count != 0 && i + count < size; ++i) data[i] = static_cast<T&&>(data[i + count]);
    truncate(size - count);
    return data + index;
  }

  /// Moves the elements from `added` on to `index`.
  T* bringForward(Size index, Size added) {
    reverse(index, added);
    reverse(added, size);
    reverse(index, size);
    return data + index;
  }
  void reverse(Size first, Size end) {
    for (; first + 1 < end; ++first) {
      T held(static_cast<T&&>(data[first]));
      data[first] = static_cast<T&&>(data[--end]);
      data[end] = static_cast<T&&>(held);
    }
  }
};

template <class T>
Vector<T>* vector();

template <class T, class Count, class... Value>
Vector<T> vector_filled(Count count, const Value&... value) {
  Vector<T> vector;
  T* const elements = vector.data = heap_allocate<T>(count);
  for (Size i = 0; i < count; ++i) ::new (static_cast<void*>(elements + i)) T(value...);
  vector.size = count;
  return vector;
}

template <class T, class First, class... Last>
Vector<T> vector_of(First&& first, Last&&... last) {
  Vector<T> vector;
  if constexpr (sizeof...(Last) == 0) {
    vector.append(first.begin(), first.end());
  } else {
    vector.append(first, last...);
  }
  return vector;
}

// The frontend calls a member through one of these, so that C++ chooses among its overloads.
#define INLAY_MEMBER(name)                                               \
  template <class T, class... Arguments>                                 \
  auto vector_##name(Vector<T>& vector, Arguments&&... arguments)        \
      -> decltype(vector.name(static_cast<Arguments&&>(arguments)...)) { \
    return vector.name(static_cast<Arguments&&>(arguments)...);          \
  }
INLAY_MEMBER(assign)
INLAY_MEMBER(clear)
INLAY_MEMBER(emplace)
INLAY_MEMBER(emplace_back)
INLAY_MEMBER(erase)
INLAY_MEMBER(insert)
INLAY_MEMBER(operator_assign)
INLAY_MEMBER(pop_back)
INLAY_MEMBER(push_back)
INLAY_MEMBER(reserve)
INLAY_MEMBER(resize)
INLAY_MEMBER(shrink_to_fit)
INLAY_MEMBER(swap)
#undef INLAY_MEMBER

}  // namespace inlay::builtins
// NOLINTEND(readability-identifier-naming)
