// Local objects that hold references to other local objects, one class at two depths.
#include <inlay/inlay.hpp>

struct Stream {
  virtual ~Stream() = default;
  virtual int next() = 0;
};

struct Counting : Stream {
  int n = 0;
  int next() override { return ++n; }
};

class SkipMultiples : public Stream {
 public:
  SkipMultiples(Stream& source, int of) : source_(source), of_(of) {}
  int next() override {
    for (;;) {
      const int v = source_.next();
      if (v % of_ != 0) return v;
    }
  }

 private:
  Stream& source_;
  int of_;
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Counting numbers;
  SkipMultiples odd(numbers, 2);
  SkipMultiples sieved(odd, 3);
  Stream& stream = sieved;
  for (int i = 0; i < 6; ++i) out[i] = stream.next();
  out[6] = numbers.n;
}
