// A set of host memory, to the nearest eight bytes, that is filled in any order without sorting.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <unordered_map>

namespace inlay::runtime {

class Coverage {
 public:
  static constexpr std::size_t kGranule = 8;

  /// Returns whether some of it was there already.
  bool add(std::uintptr_t begin, std::uintptr_t end);
  bool touches(std::uintptr_t begin, std::uintptr_t end) const;
  bool contains(std::uintptr_t begin, std::uintptr_t end) const;

 private:
  static constexpr std::size_t kWordsInPage = 8192;
  using Page = std::array<std::uint64_t, kWordsInPage>;

  std::uint64_t wordAt(std::size_t number) const;

  std::unordered_map<std::size_t, std::unique_ptr<Page>> pages_;
  std::size_t lastNumber_ = SIZE_MAX;  // of the page that was last added to
  Page* lastPage_ = nullptr;
};

}  // namespace inlay::runtime
