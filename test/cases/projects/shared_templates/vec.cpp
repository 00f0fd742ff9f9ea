#include "vec.hpp"

template <class T>
Vec<T> perpendicular(Vec<T> v) {
  return {-v.y, v.x};
}
template Vec<int> perpendicular(Vec<int>);

struct Opaque {
  Vec<int> position;
};

const Opaque& origin() {
  static constexpr Opaque kOrigin{{3, 4}};
  return kOrigin;
}

int lengthSquared(const Opaque& opaque) { return opaque.position.dot(opaque.position); }
