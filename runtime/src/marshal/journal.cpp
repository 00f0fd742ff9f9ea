#include "marshal/journal.hpp"

#include <algorithm>
#include <utility>

namespace inlay::runtime {

void Journal::keep(std::byte* host, std::size_t size) {
  for (std::byte* at = host; at != host + size; ++at) {
    const std::size_t position = reinterpret_cast<std::uintptr_t>(at) % 8;
    if (words_.empty() || words_.back().host != at - position) words_.push_back({at - position});
    Word& word = words_.back();
    if ((word.mask >> position & 1) == 0) word.bytes[position] = *at;
    word.mask |= 1 << position;
  }
}

void Journal::exchange() noexcept {
  std::ranges::stable_sort(words_, std::less(), &Word::host);
  std::size_t count = 0;
  for (const Word word : words_) {
    if (count == 0 || words_[count - 1].host != word.host) words_[count++] = {word.host};
    Word& joined = words_[count - 1];
    for (unsigned i = 0; i < 8; ++i) {
      if (((word.mask & ~joined.mask) >> i & 1) != 0)
        joined.bytes[i] = std::exchange(word.host[i], word.bytes[i]);
    }
    joined.mask |= word.mask;
  }
  words_.erase(words_.begin() + static_cast<std::ptrdiff_t>(count), words_.end());
}

}  // namespace inlay::runtime
