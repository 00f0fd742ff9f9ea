// A vector cannot be made or copied.
#include <inlay/inlay.hpp>

#include <vector>

INLAY_ENTRY_POINT int makes(int count) {
  std::vector<int> values(count);  // error: making or copying a std::vector
  return values[0];
}

INLAY_ENTRY_POINT int copies(const std::vector<int>& values) {
  std::vector<int> copy = values;  // error: making or copying a std::vector
  return copy[0];
}
