#include "marshal/values.hpp"

#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <iterator>

namespace inlay::runtime {
namespace {

using Kind = glue::Contents::Kind;

template <class T>
T read(const std::byte* value) {
  T result;
  std::memcpy(&result, value, sizeof(T));
  return result;
}

template <class T>
std::string spellNumber(T number) {
  if (number == 0 && std::signbit(static_cast<double>(number))) return "-0.0";  // "-0" reads as an integer
  char text[32];
  return {std::begin(text), std::to_chars(std::begin(text), std::end(text), number).ptr};
}

template <class Signed>
std::string spellInteger(Kind kind, const std::byte* value) {
  return kind == Kind::Signed ? spellNumber(read<Signed>(value))
                              : spellNumber(read<std::make_unsigned_t<Signed>>(value));
}

std::string spellBytes(const std::byte* value, std::size_t size) {
  constexpr const char* kDigits = "0123456789abcdef";
  std::string text = "bytes";
  for (std::size_t i = 0; i < size; ++i) {
    const auto byte = std::to_integer<unsigned>(value[i]);
    text += {' ', kDigits[byte / 16], kDigits[byte % 16]};
  }
  return text;
}

}  // namespace

bool isReal(const glue::Contents& contents) {
  return contents.kind == Kind::Floating &&
         (contents.size == sizeof(float) || contents.size == sizeof(double));
}

double readReal(const glue::Contents& contents, const std::byte* value) {
  return contents.size == sizeof(float) ? read<float>(value) : read<double>(value);
}

std::string spellValue(const glue::Contents& contents, const std::byte* value) {
  if (isReal(contents))
    return contents.size == sizeof(float) ? spellNumber(read<float>(value))
                                          : spellNumber(read<double>(value));
  if (contents.kind == Kind::Bool) return *value != std::byte{0} ? "true" : "false";
  if (contents.kind == Kind::Signed || contents.kind == Kind::Unsigned) {
    if (contents.size == 1) return spellInteger<std::int8_t>(contents.kind, value);
    if (contents.size == 2) return spellInteger<std::int16_t>(contents.kind, value);
    if (contents.size == 4) return spellInteger<std::int32_t>(contents.kind, value);
    if (contents.size == 8) return spellInteger<std::int64_t>(contents.kind, value);
  }
  if (contents.kind != Kind::Record && contents.kind != Kind::Array) return spellBytes(value, contents.size);

  std::string text;
  const auto add = [&](const glue::Contents& part, std::size_t offset) {
    text += (text.empty() ? "" : ", ") + spellValue(part, value + offset);
  };
  for (const glue::Contents::Part& part : contents.parts) add(*part.contents, part.offset);
  if (contents.kind == Kind::Array) {
    for (std::size_t at = 0; at < contents.size; at += contents.element->size) add(*contents.element, at);
  }
  return "{" + text + "}";
}

}  // namespace inlay::runtime
