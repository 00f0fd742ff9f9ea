// Smart pointers on the device, for the classes of which device code makes objects for one to own. Any other
// is a plain pointer there.
#pragma once

// NOLINTBEGIN(readability-identifier-naming, *-unhandled-self-assignment, *-forwarding-reference-overload)
namespace inlay::builtins {

/// An object is destroyed through the pointer that is left, which must therefore still know its class.
template <class To, class From>
constexpr bool kKeepsClass = __is_same(const volatile To, const volatile From) || __is_polymorphic(To);

template <class T>
void destroy_owned(__remove_extent(T)* pointer) {
  if constexpr (__is_array(T)) {
    delete[] pointer;
  } else {
    delete pointer;
  }
}

template <class T>
struct Unique {
  using Element = __remove_extent(T);
  Element* pointer;

  explicit Unique(Element* pointer) : pointer(pointer) {}
  Unique(Unique&& other) noexcept : pointer(other.release()) {}
  ~Unique() { destroy_owned<T>(pointer); }

  Element* release() {
    Element* const released = pointer;
    pointer = nullptr;
    return released;
  }
  void swap(Unique& other) {
    Element* const own = pointer;
    pointer = other.pointer;
    other.pointer = own;
  }

  static Unique from(Element* pointer = nullptr) { return Unique(pointer); }
  template <class U>
  static Unique from(Unique<U>&& other) {
    return Unique(other.release());
  }
};

template <class T>
struct Shared {
  using Element = __remove_extent(T);
  Element* pointer;
  int* uses;  // null for an object of the host's, which outlives the launch

  Shared(Element* pointer, int* uses) : pointer(pointer), uses(uses) {
    if (uses != nullptr) ++*uses;
  }
  Shared(const Shared& other) : Shared(other.pointer, other.uses) {}
  Shared(Shared&& other) noexcept : pointer(other.pointer), uses(other.uses) {
    other.pointer = nullptr;
    other.uses = nullptr;
  }
  ~Shared() {
    if (uses == nullptr || --*uses != 0) return;
    destroy_owned<T>(pointer);
    delete uses;
  }

  void swap(Shared& other) {
    Element* const own = pointer;
    int* const count = uses;
    pointer = other.pointer;
    uses = other.uses;
    other.pointer = own;
    other.uses = count;
  }

  static Shared from(decltype(nullptr) = nullptr) { return Shared(nullptr, nullptr); }
  template <class U, char (*)[kKeepsClass<Element, U>] = nullptr>
  static Shared from(U* pointer) {
    return Shared(pointer, pointer != nullptr ? new int(0) : nullptr);
  }
  template <class U, char (*)[kKeepsClass<T, U>] = nullptr>
  static Shared from(const Shared<U>& other) {
    return Shared(other.pointer, other.uses);
  }
  template <class U, char (*)[kKeepsClass<T, U>] = nullptr>
  static Shared from(Shared<U>&& other) {
    const Shared<U> taken(static_cast<Shared<U>&&>(other));
    return from(taken);
  }
  template <class U, char (*)[kKeepsClass<T, U>] = nullptr>
  static Shared from(Unique<U>&& other) {
    return from(other.release());
  }
  /// For the library's casts, which keep the object.
  template <class U, char (*)[kKeepsClass<U, T>] = nullptr>
  static Shared from(const Shared<U>& other, Element* same) {
    return Shared(same, other.uses);
  }
  template <class U, char (*)[kKeepsClass<U, T>] = nullptr>
  static Shared from(Shared<U>&& other, Element* same) {
    const Shared<U> taken(static_cast<Shared<U>&&>(other));
    return from(taken, same);
  }
};

template <class T>
Unique<T>* unique();
template <class T>
Shared<T>* shared();

template <class Owner, class... Arguments>
auto owner_from(Arguments&&... arguments) -> decltype(Owner::from(static_cast<Arguments&&>(arguments)...)) {
  return Owner::from(static_cast<Arguments&&>(arguments)...);
}

template <class Owner, class... Arguments>
auto owner_reset(Owner& owner, Arguments&&... arguments)
    -> decltype(Owner::from(static_cast<Arguments&&>(arguments)...), owner) {
  Owner::from(static_cast<Arguments&&>(arguments)...).swap(owner);
  return owner;
}

template <class Owner>
void owner_swap(Owner& one, Owner& other) {
  one.swap(other);
}

template <class Owner>
auto owner_release(Owner& owner) -> decltype(owner.release()) {
  return owner.release();
}

template <class T, class... Arguments>
Shared<T> make_shared(Arguments&&... arguments) {
  return Shared<T>::from(::new T(static_cast<Arguments&&>(arguments)...));
}

}  // namespace inlay::builtins
// NOLINTEND(readability-identifier-naming, *-unhandled-self-assignment, *-forwarding-reference-overload)
