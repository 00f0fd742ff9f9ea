// A virtual call during construction or destruction goes to the class being built, through a helper too.
#include <inlay/inlay.hpp>

struct Base {
  long long& log;
  explicit Base(long long& log) : log(log) { record(); }
  virtual ~Base() { record(); }
  virtual int id() const { return 1; }
  void record() { log = log * 10 + id(); }
};

void recordFromOutside(Base& base) { base.record(); }

struct Middle : Base {
  explicit Middle(long long& log) : Base(log) { recordFromOutside(*this); }
  ~Middle() override { recordFromOutside(*this); }
  int id() const override { return 2; }
};

struct Leaf : Middle {
  using Middle::Middle;
  int id() const override { return 3; }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Leaf leaf(out[0]);
  recordFromOutside(leaf);
}
