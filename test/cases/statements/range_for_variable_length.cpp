// warns
#include <inlay/inlay.hpp>

int weigh(int count) {
  int shares[count];
  int rows[count][2];
  int next = 0;
  for (int& share : shares) share = ++next * 3;
  for (auto& row : rows) row[0] = row[1] = ++next;
  count = 1;
  int sum = 0;
  for (const int share : shares) sum += share;
  for (const auto& [left, right] : rows) sum += left * right;
  return sum + count;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  for (int i = 1; i < 4; ++i) out[i] = weigh(2 * i);
}
