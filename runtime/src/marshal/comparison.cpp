#include "marshal/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "marshal/values.hpp"

namespace inlay::runtime {

using Kind = glue::Contents::Kind;

void Comparison::add(const glue::Contents* contents, std::size_t size, std::size_t count,
                     const std::byte* called, const std::byte* launched,
                     const std::function<std::string(std::size_t)>& name) {
  const glue::Contents opaque{Kind::Opaque, size};
  for (std::size_t i = 0; i < count; ++i) {
    if (compare(contents != nullptr ? *contents : opaque, called + i * size, launched + i * size))
      first_.insert(0, name(i));
  }
}

/// Returns whether the first difference is in here. Its path is then built on the way out.
bool Comparison::compare(const glue::Contents& contents, const std::byte* called, const std::byte* launched) {
  if (contents.isNoResult) return false;
  const std::size_t earlier = differences_;
  if (contents.kind == Kind::Record) {
    for (const glue::Contents::Part& part : contents.parts) {
      if (compare(*part.contents, called + part.offset, launched + part.offset) && *part.name != '\0')
        first_.insert(0, "." + std::string(part.name));
    }
  } else if (contents.kind == Kind::Array) {
    const glue::Contents& element = *contents.element;
    for (std::size_t offset = 0; offset < contents.size; offset += element.size) {
      if (compare(element, called + offset, launched + offset))
        first_.insert(0, "[" + std::to_string(offset / element.size) + "]");
    }
  } else {
    ++values_;
    if (!agree(contents, called, launched) && differences_++ == 0) {
      first_ = " is " + spellValue(contents, called) + " in the ordinary call and " +
               spellValue(contents, launched) + " in the launch";
    }
  }
  return earlier == 0 && differences_ != 0;
}

bool Comparison::agree(const glue::Contents& contents, const std::byte* called,
                       const std::byte* launched) const {
  if (!isReal(contents)) return std::memcmp(called, launched, contents.size) == 0;
  const double a = readReal(contents, called);
  const double b = readReal(contents, launched);
  if (!std::isfinite(a) || !std::isfinite(b)) return a == b || (std::isnan(a) && std::isnan(b));
  const bool single = contents.size == sizeof(float);
  const double relative = tolerance_.relative.value_or(single ? 1e-4 : 1e-10);
  const double absolute = tolerance_.absolute.value_or(single ? 1e-6 : 1e-12);
  return std::abs(a - b) <= absolute + relative * std::max(std::abs(a), std::abs(b));
}

}  // namespace inlay::runtime
