// Views of string literals: length, search and comparison.
// flat
#include <inlay/inlay.hpp>

#include <string_view>

int parse(std::string_view digits) {
  int value = 0;
  for (char c : digits) value = value * 10 + (c - '0');
  return value;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  std::string_view text = "width=640";
  const auto split = text.find('=');
  out[0] = parse(text.substr(split + 1));
  text.remove_suffix(4);
  out[1] = (text == "width") + 2 * text.starts_with("wi") + 4 * (text < "height") + 8 * text.size();
}
