// C++20 additions that other cases leave out.
// flat
#include <inlay/inlay.hpp>

#include <source_location>

struct Empty {};

template <class T>
struct Wrapper {
  [[no_unique_address]] Empty allocator;
  T value;
  explicit(sizeof(T) > 4) constexpr Wrapper(T value) : value(value) {}
  friend bool operator==(const Wrapper& a, const Wrapper& b) { return a.value == b.value; }
};

constinit const int kStart = 6;
unsigned line(std::source_location where = std::source_location::current()) { return where.line(); }

INLAY_ENTRY_POINT void probe(long long* out) {
  const Wrapper<int> w = kStart;
  out[0] = (w != 5) + sizeof(w) * 10;
  const auto doubled = [](int x) { return x * 2; };
  out[1] = decltype(doubled){}(w.value);
  out[2] = line();
  const char8_t text[] = u8"\u00e9";
  out[3] = text[0];
}
