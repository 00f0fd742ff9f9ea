// A friend defined in a class template is not a template itself, so its instances have no arguments to go by.
#include <inlay/runtime.hpp>

#include <vector>

template <class T>
struct Unit {
  friend void grow(Unit, std::vector<int>& values) {
    inlay::map(values, [](int x) { return x + int(sizeof(T)); });  // error: cannot tell the instances
  }
};

// unplaced note: use a named functor
void growBoth(std::vector<int>& values) {
  grow(Unit<char>(), values);
  grow(Unit<int>(), values);
}
