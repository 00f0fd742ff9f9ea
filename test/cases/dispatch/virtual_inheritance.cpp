// A diamond shares one base, built first and by the most derived class, and dispatches across.
#include <inlay/inlay.hpp>

struct Root {
  long long& log;
  int value;
  Root(long long& log, int value) : log(log), value(value) { note(1); }
  virtual ~Root() { note(5); }
  virtual int left() const { return 0; }
  virtual int right() const { return 0; }
  void note(int n) { log = log * 10 + n; }
};

struct Left : virtual Root {
  explicit Left(long long& log) : Root(log, 100) { note(2); }
  ~Left() override { note(6); }
  int left() const override { return value + right(); }
  void grow() { value += 3; }
};

struct Right : virtual Root {
  explicit Right(long long& log) : Root(log, 200) { note(3); }
  int right() const override { return value * own; }
  int own = 2;
};

struct Diamond : Left, Right {
  explicit Diamond(long long& log) : Root(log, 7), Left(log), Right(log) { note(4); }
};

int viaRoot(const Root& root) { return root.left(); }

INLAY_ENTRY_POINT void probe(long long* out) {
  Diamond diamond(out[0]);
  diamond.grow();
  out[1] = viaRoot(diamond);
  Left alone(out[2]);
  alone.grow();
  out[3] = viaRoot(alone);
}
