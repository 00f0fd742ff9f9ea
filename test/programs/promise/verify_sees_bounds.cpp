// The kernel reads beside its span. That works in place, but not on a GPU, so verify must not pass it.
#include <inlay/runtime.hpp>
#include <span>
#include <vector>
INLAY_ENTRY_POINT float ghosts(std::span<const float> inner) { return inner.data()[-1] + inner.data()[inner.size()]; }
int main() {
  const std::vector<float> grid(12, 1);
  return inlay::verify<ghosts>(std::span(grid).subspan(1, 10)).agrees;
}
