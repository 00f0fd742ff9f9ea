// An optional holds, replaces and destroys its value; value() checks on a path not taken.
#include <inlay/inlay.hpp>

#include <optional>

struct Resource {
  long long* released;
  int id;
  Resource(long long* released, int id) : released(released), id(id) {}
  Resource(const Resource&) = delete;
  ~Resource() { *released = *released * 10 + id; }
};

std::optional<int> half(int n) {
  if (n % 2) return std::nullopt;
  return n / 2;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = half(8).value() * 10 + half(7).value_or(9);
  std::optional<int> n = 24;
  while (n) {
    out[1] += *n;
    n = half(*n);
  }
  out[2] = (half(2) == 1) + 2 * (half(3) < half(4)) + 4 * (n == std::nullopt);
  std::optional<Resource> resource;
  resource.emplace(out + 3, 1);
  resource.emplace(out + 3, 2);
  out[4] = resource->id;
  resource.reset();
  resource.emplace(out + 3, 3);
}
