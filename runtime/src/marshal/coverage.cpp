#include "marshal/coverage.hpp"

namespace inlay::runtime {
namespace {

/// Calls `test` with each word's number and the bits that stand for these bytes, until it returns true.
template <class Test>
bool anyWord(std::uintptr_t begin, std::uintptr_t end, const Test& test) {
  if (begin >= end) return false;
  const std::size_t first = begin / Coverage::kGranule;
  const std::size_t last = (end - 1) / Coverage::kGranule;
  for (std::size_t word = first / 64; word <= last / 64; ++word) {
    std::uint64_t bits = ~std::uint64_t{0};
    if (word == first / 64) bits <<= first % 64;
    if (word == last / 64) bits &= ~std::uint64_t{0} >> (63 - last % 64);
    if (test(word, bits)) return true;
  }
  return false;
}

}  // namespace

bool Coverage::add(std::uintptr_t begin, std::uintptr_t end) {
  std::uint64_t known = 0;
  anyWord(begin, end, [&](std::size_t number, std::uint64_t bits) {
    if (number / kWordsInPage != lastNumber_) {
      std::unique_ptr<Page>& page = pages_[lastNumber_ = number / kWordsInPage];
      if (page == nullptr) page = std::make_unique<Page>();
      lastPage_ = page.get();
    }
    std::uint64_t& word = (*lastPage_)[number % kWordsInPage];
    known |= word & bits;
    word |= bits;
    return false;
  });
  return known != 0;
}

std::uint64_t Coverage::wordAt(std::size_t number) const {
  const auto page = pages_.find(number / kWordsInPage);
  return page != pages_.end() ? (*page->second)[number % kWordsInPage] : 0;
}

bool Coverage::touches(std::uintptr_t begin, std::uintptr_t end) const {
  return anyWord(begin, end, [&](std::size_t number, std::uint64_t bits) { return wordAt(number) & bits; });
}

bool Coverage::contains(std::uintptr_t begin, std::uintptr_t end) const {
  return !anyWord(begin, end, [&](std::size_t number, std::uint64_t bits) { return ~wordAt(number) & bits; });
}

}  // namespace inlay::runtime
