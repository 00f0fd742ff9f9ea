// Comparing the plain data of two runs, value by value.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "inlay/glue.hpp"
#include "inlay/verify.hpp"

namespace inlay::runtime {

class Comparison {
 public:
  explicit Comparison(const Tolerance& tolerance) : tolerance_(tolerance) {}

  /// Compares `count` elements of `size` bytes. Without `contents`, their bytes must be equal. `name` gives
  /// the path of an element.
  void add(const glue::Contents* contents, std::size_t size, std::size_t count, const std::byte* called,
           const std::byte* launched, const std::function<std::string(std::size_t)>& name);

  std::size_t values() const { return values_; }
  std::size_t differences() const { return differences_; }
  /// The path and both values of the first difference.
  const std::string& first() const { return first_; }

 private:
  bool compare(const glue::Contents& contents, const std::byte* called, const std::byte* launched);
  bool agree(const glue::Contents& contents, const std::byte* called, const std::byte* launched) const;

  Tolerance tolerance_;
  std::size_t values_ = 0;
  std::size_t differences_ = 0;
  std::string first_;
};

}  // namespace inlay::runtime
