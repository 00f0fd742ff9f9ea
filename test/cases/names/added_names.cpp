// Parameters and locals named like the variables and labels that an inliner invents.
// flat
#include <inlay/inlay.hpp>

struct Counter {
  int self;
  int add(int self_1, int result) {
    for (int done = 0; done < 3; ++done) {
      if (done == result) return self + done;
      self += self_1;
    }
    return -self;
  }
};

int value(int tmp, int result_1, int result1) {
  int result = tmp++;
  if (result > result_1) return result + tmp;
  return result1;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Counter self{1};
  int result = 2, tmp = 3, result_1 = 4, result_2 = 5, value_result = 6;
  out[0] = self.add(tmp, result);
  out[1] = value(result_1, tmp, result) * value(result, result_2, value_result);
  out[2] = result + tmp + result_1 + result_2 + self.self;
}
