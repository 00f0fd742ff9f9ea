// Library code that reaches into a container is refused at the user's call, in the user's terms.
#include <inlay/inlay.hpp>

#include <atomic>
#include <set>

INLAY_ENTRY_POINT bool same(const std::set<int>& a, const std::set<int>& b) {
  return a == b;  // error: this operation on a list, deque, map or set is not supported
}

INLAY_ENTRY_POINT void await(std::atomic<int>& flag) {
  flag.wait(0);  // error: the device cannot wait on an atomic
}
