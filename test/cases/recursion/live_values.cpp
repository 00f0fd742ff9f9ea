// Values of awkward types that are live across a call, and variables that have no value yet.
#include "logging.hpp"

#include <optional>
#include <tuple>
#include <variant>

struct Bits {
  unsigned low : 3;
  int sign : 5;
  bool flag : 1;
  unsigned long long wide : 40;
};

int bitFields(Bits above, int n) {
  if (n <= 0) return above.low + above.sign;
  Bits bits{unsigned(n) & 7, -n, n % 2 == 0, 1ull << (30 + n)};
  bits.low = bitFields(bits, n - 1) & 7;
  bits.sign += bitFields(above, n - 2) % 4;
  above.flag = !above.flag;
  return bits.low + bits.sign * 2 + bits.flag + above.flag * 4 + int(bits.wide >> 31);
}

union Number {
  char small;
  double real;
  int pair[2];
};

Number unions(int n) {
  Number own;
  if (n % 2) own.real = n + 0.25;
  else own.pair[0] = n, own.pair[1] = -3 * n;
  if (n == 0) return own;
  const Number below = unions(n - 1);
  if (n % 2) own.real += below.pair[0] - below.pair[1];
  else own.pair[1] += int(below.real * 4);
  return own;
}

std::optional<int> optionals(std::optional<int> above, int n) {
  if (n <= 0) return above;
  std::optional<int> own;
  if (n % 3) own = n + above.value_or(7);
  const std::optional<int> first = optionals(own, n - 1);
  if (const auto second = optionals(std::nullopt, n - 2); second && own) return *second + *own;
  return first ? first : own;
}

int optionalObject(Log& log, int n) {
  std::optional<Traced> maybe;
  if (n % 2) maybe.emplace(log, n);
  const int below = n ? optionalObject(log, n - 1) : 0;
  if (n % 3 == 0) maybe.reset();
  return below * 2 + (maybe ? maybe->get() : 1);
}

std::tuple<int, double> variants(const std::variant<int, double>& value, int n) {
  if (n == 0) return {int(value.index()), 0.5};
  const auto [count, sum] = std::visit([n](auto x) { return n % 2 ? variants(x + 0.5, n - 1) : variants(int(x), n - 1); }, value);
  return {count * 2 + int(value.index()), sum + (value.index() ? std::get<1>(value) : std::get<0>(value))};
}

enum class Colour : unsigned char { Red, Green };
struct Empty {};
struct Fixed {
  const int constant;
  int& reference;
  Fixed(int value, int& target) : constant(value), reference(target) {}
  Fixed(const Fixed&) = delete;
};
struct [[gnu::packed]] Packed {
  char tag;
  long long value;
};

long long ofEveryKind(Empty empty, int& counter, int n) {
  const bool flag = n % 2;
  const char letter = char('a' + n);
  const __int128 huge = __int128(n + 1) << 70;
  const float real = n * 0.25f;
  const Colour colour = n % 3 ? Colour::Red : Colour::Green;
  const char* const text = &"frames"[n];
  const Fixed fixed(++counter, counter);
  const Packed packed{letter, n * 1000000007LL};
  const long long below = n ? ofEveryKind(empty, counter, n - 1) : 0;
  return below * 3 + flag + letter + int(huge >> 69) + int(real * 8) + int(colour) + *text + fixed.constant * fixed.reference +
         packed.tag + packed.value;
}

// Saving a bool or an enumeration that has no value must not count as reading it.
int uninitialised(int n) {
  int late;
  bool sometimes;
  Colour colour;
  const int* pointer;
  struct {
    int set;
    bool unset;
  } partly;
  partly.set = n;
  if (n % 2) sometimes = n > 2, colour = Colour::Green, pointer = &partly.set, partly.unset = true;
  const int below = n ? uninitialised(n - 1) : 0;
  late = below * 2 + partly.set;
  return n % 2 ? late + sometimes + int(colour) + *pointer + partly.unset : late;
}

// The first turn of the loop has nothing to keep, and the others do.
int setInEarlierTurn(int n) {
  int previous, sum = 1;
  for (int i = 0; i < n; ++i) {
    const int below = setInEarlierTurn(i);
    if (i > 0) sum += previous * 2;
    previous = below + i;
  }
  return sum;
}

void setByCallee(int* result, bool& isOdd, int n) {
  int below;
  bool wasOdd;
  if (n > 0) setByCallee(&below, wasOdd, n - 1);
  *result = n ? below * 2 + wasOdd : 1;
  isOdd = n % 2;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = bitFields({1, -2, true, 3}, 6);
  out[1] = unions(6).pair[1];
  for (int n = 0; n < 7; ++n) out[2] = out[2] * 100 + optionals(std::nullopt, n).value_or(99);
  Log log{out[3]};
  out[4] = optionalObject(log, 7);
  const auto [count, sum] = variants(3, 5);
  out[5] = count * 1000 + int(sum * 2);
  int counter = 0;
  out[6] = ofEveryKind({}, counter, 5);
  out[7] = uninitialised(6);
  out[8] = setInEarlierTurn(6);
  bool isOdd;
  setByCallee(&counter, isOdd, 5);
  out[9] = counter * 2 + isOdd;
}
