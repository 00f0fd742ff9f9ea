// Stream-like classes over a virtual base, used while they are built, copied and destroyed.
#include <inlay/inlay.hpp>

struct State {
  long long* log;
  int width = 2;
  explicit State(long long* l) : log(l) {}
  virtual int kind() const { return 1; }
  void note(int x) const { *log = *log * 10 + x; }
  virtual ~State() { note(kind()); }
};

struct In : virtual State {
  int got = width + 1;
  In() : State(nullptr) { note(kind()); }
  int kind() const override { return 2; }
  ~In() override { note(kind()); }
};

struct Out : virtual State {
  int put;
  Out(int p) : State(nullptr), put(p) { width += p; }
  Out() : Out(3) { note(width); }
  void write() { put += width; }
};

struct InOut : In, Out {
  InOut(long long* l) : State(l) {
    note(kind());
    write();
  }
  int kind() const override { return 3; }
};

struct File : InOut {
  int fd = 4;
  File(long long* l) : State(l), InOut(nullptr) {}
  int kind() const override { return fd; }
};

int flush(Out& o) {
  o.write();
  return o.put + o.kind();
}

INLAY_ENTRY_POINT void probe(long long* out) {
  {
    InOut a(out);
    out[1] = flush(a) + a.got;
  }
  {
    File f(out + 2), g(out + 3);
    g.width = 7;
    f = g;
    out[4] = flush(f);
  }
}
