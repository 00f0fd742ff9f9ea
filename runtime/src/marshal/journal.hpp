// Bytes that belong at host addresses, and are kept elsewhere.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace inlay::runtime {

class Journal {
 public:
  /// Keeps what the host has there now, unless it keeps something for those bytes already.
  void keep(std::byte* host, std::size_t size);
  /// Makes the host and the journal change places.
  void exchange() noexcept;
  void clear() { words_ = {}; }

  template <class Visitor>
  void forEachAddress(const Visitor& visit) const {
    for (const Word& word : words_) visit(reinterpret_cast<std::uintptr_t>(word.host));
  }

 private:
  struct Word {
    std::byte* host;
    std::array<std::byte, 8> bytes = {};
    std::uint8_t mask = 0;
  };

  std::vector<Word> words_;
};

}  // namespace inlay::runtime
