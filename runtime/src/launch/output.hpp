// The buffer in which a kernel on a GPU leaves its calls of printf.
#pragma once

#include "launch/launch_memory.hpp"

namespace inlay::runtime {

class Output {
 public:
  Output();

  /// Returns the value for kOutputSymbol. It may return before it is done.
  const void* prepare(StreamHandle stream);

  /// Prints what the kernel has left, once it has ended. Returns a complaint if that was not all.
  std::optional<std::string> print() const;

 private:
  // As inlay_output in the .cu.
  struct Header {
    std::uint64_t used;
    std::uint64_t size;
    std::uint64_t kept;
  };

  LaunchMemory memory_;
  std::byte* address_;  // null on the CPU device, which has the host's printf
  Header header_;
};

}  // namespace inlay::runtime
