// libstdc++ 15 constructs and destroys objects through `void*`, as allocators of one's own also do.
#include <inlay/inlay.hpp>

#include <memory>
#include <new>

struct Counted {
  explicit Counted(int value) : value(value) {}
  Counted(const Counted& other) : value(other.value + 1) {}
  int value;
};

template <class T, class... Arguments>
T* constructAt(T* place, const Arguments&... arguments) {
  void* raw = place;
  return ::new (raw) T(arguments...);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Counted slots[3] = {Counted(0), Counted(0), Counted(0)};
  constructAt(&slots[0], 7);
  std::construct_at(&slots[1], slots[0]);
  std::uninitialized_copy_n(slots + 1, 1, slots + 2);
  for (int i = 0; i < 3; ++i) out[i] = slots[i].value;
}
