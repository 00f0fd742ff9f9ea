// The controls of an NVRTC that compiles nothing, and can fail at any call.
#pragma once

#include <string>
#include <vector>

namespace inlay::test {

struct StandInNvrtc {
  static constexpr std::string_view kOutput = "output";  // each log, PTX, CUBIN and lowered name

  std::size_t failingCall = -1;  // an index in `calls`; it runs out of memory
  std::vector<std::string> calls;
  int programs = 0;
};

StandInNvrtc& standInNvrtc();

}  // namespace inlay::test
