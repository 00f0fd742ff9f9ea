// A scratch vector in an argument that is otherwise only read grows past its capacity.
// parallel
#include <inlay/runtime.hpp>
#include <vector>
struct Search { mutable std::vector<int> near; };
INLAY_ENTRY_POINT void gather(const Search& search, std::vector<int>& sums) {
  inlay::parallel_for(sums.size(), [&](int i) {
    search.near.clear();
    for (int j = 0; j < 5 + i % 7; ++j) search.near.push_back(i + j);
    search.near.reserve(40);
    for (const int j : search.near) sums[i] += j;
  });
}
int main() {
  std::vector<int> a(1000), b = a;
  gather(Search(), a);
  inlay::launch<gather>(Search(), b);
  return a != b;
}
