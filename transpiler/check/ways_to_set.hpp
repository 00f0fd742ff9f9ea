#pragma once

#include "analysis/trace.hpp"

namespace inlay {

/// Whether an iteration has come past one of some points, on every way to another. An inner loop is taken to
/// run, and a second switch on an object's class to choose as the first did.
class WaysToSet {
 public:
  explicit WaysToSet(std::vector<const Point*> stores) : stores_(std::move(stores)) {}

  bool isSetAt(const Point* point);

 private:
  bool isSetBefore(const Point& join);

  std::vector<const Point*> stores_;
  std::map<const Point*, bool> joins_;
};

}  // namespace inlay
