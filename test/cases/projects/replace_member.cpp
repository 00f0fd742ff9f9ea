// A member's replacement takes the object as its first parameter.
// config: replace:
// config:   Number::digits: countDigits
// flat
#include <inlay/inlay.hpp>

#include <string>

struct Number {
  int value;
  int digits(int extra) const { return static_cast<int>(std::to_string(value).size()) + extra; }
};

int countDigits(const Number& number, int extra) {
  int count = 1;
  for (int rest = number.value; rest >= 10; rest /= 10) ++count;
  return count + extra;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  const Number number{40321};
  out[0] = number.digits(100);
}
