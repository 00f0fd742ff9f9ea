#pragma once

#include <unordered_map>

#include "ir/type.hpp"

namespace inlay {

/// Many passes visit every member of every member, so records that double at each level must not get to them.
class RecordSizes {
 public:
  /// Throws LimitError if the record is too large or too deep. Those that it holds must be added first.
  void add(const Record& record);

 private:
  struct Size {
    std::size_t parts = 0;
    std::size_t depth = 0;
  };
  std::unordered_map<const Record*, Size> sizes_;
};

}  // namespace inlay
