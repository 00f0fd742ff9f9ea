// For layouts, whose records name each other by index.
#pragma once

#include <vector>

namespace bench {

template <class T>
int append(std::vector<T>& list, const T& item) {
  list.push_back(item);
  return static_cast<int>(list.size()) - 1;
}

}  // namespace bench
