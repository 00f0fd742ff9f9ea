// The standard vocabulary types, as C++23 has them.
// flags: -std=c++23
#include <algorithm>
#include <bit>
#include <bitset>
#include <chrono>
#include <complex>
#include <expected>
#include <functional>
#include <inlay/inlay.hpp>
#include <numbers>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>
#include <tuple>

using namespace std::literals;
enum class Error : char { empty, digit };

std::expected<int, Error> number(std::string_view s) {
  if (s.empty()) return std::unexpected(Error::empty);
  int n = 0;
  for (char c : s) {
    if (c < '0' || c > '9') return std::unexpected(Error::digit);
    n = n * 10 + c - '0';
  }
  return n;
}

long long fix(std::complex<double> z) {
  return std::llround(z.real() * 1e4) * 1000000 + std::llround(z.imag() * 1e4);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  namespace v = std::views;
  for (auto part : "12,x,,345"sv | v::split(','))
    out[0] = out[0] * 1000 + number(std::string_view(part.begin(), part.end())).value_or(7);
  out[1] = "hello world"sv.find("wor") + "abc"sv.rfind('b') * 10 + "a b"sv.find_first_of(" \t") * 100 +
           ("abc"sv <=> "abd"sv < 0) + "abc"sv.substr(1).starts_with("b");
  out[2] = std::optional(4)
               .and_then([](int x) { return x > 3 ? std::optional(x * 2.5) : std::nullopt; })
               .or_else([] { return std::optional(0.); })
               .value();
  int a[] = {5, 3, 8, 1, 9, 2};
  for (int i = 0; int x : a | v::reverse | v::filter([](int x) { return x % 2; })) out[3] += ++i * x;
  for (int x : v::iota(1, 4) | v::transform([](int n) { return v::iota(0, n); }) | v::join)
    out[6] = out[6] * 10 + x;
  out[8] = std::rotl(0x80000001u, 3) + std::countl_zero(std::uint8_t(3)) + std::bit_ceil(100u) +
           std::byteswap(0x0102) + std::bit_cast<std::array<char, 4>>(1.5f)[2];
  auto z = std::polar(2., std::numbers::pi / 3);
  out[9] = fix(std::sqrt(z) / (1. + 2i));
  out[10] = fix(std::pow(z, 3) + std::exp(z) + std::log(z));
  out[11] = fix(std::pow(z, z) + std::tanh(z));
  int p = 1, q = 2;
  std::tie(p, q) = std::tuple(q, p + q);
  std::tie(p, q) = std::tie(q, p);
  out[12] = p * 10 + q;
  out[13] = std::get<2>(std::tuple_cat(std::pair(1, 'a'), std::forward_as_tuple(p))) +
            std::make_from_tuple<std::pair<int, int>>(std::array{1, 2}).second;
  std::bitset<100> bits(0xf0);
  bits[3] = true;
  bits.flip(99);
  out[14] = bits.count() + bits.test(5) * 100;
  out[15] = std::chrono::duration_cast<std::chrono::milliseconds>(1500ms + 2min).count() +
            std::chrono::sys_days(2024y / 2 / 29).time_since_epoch().count();
  out[16] = std::to_integer<int>(std::as_bytes(std::span(a).subspan<1, 2>())[4]);
  out[17] = std::lerp(1., 3., .25) * 100 + std::hypot(2., 3., 6.);
  out[18] = std::hash<int>{}(5) + std::hash<char>{}('a');
}
