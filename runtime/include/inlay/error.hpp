#pragma once

#include <stdexcept>

namespace inlay {

/// Whatever keeps a launch or a Buffer from doing what was asked.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace inlay
