// Slicing, assignment through a base and virtual destructors, where the class is known only at run time.
#include <inlay/inlay.hpp>

#include <new>

struct Base {
  long long* log;
  int value;
  Base(long long* log, int value) : log(log), value(value) {}
  Base(const Base&) = default;
  Base& operator=(const Base&) = default;
  virtual ~Base() { *log = *log * 7 + Base::get(); }
  virtual int get() const { return value; }
};

struct Twice : Base {
  using Base::Base;
  ~Twice() override { *log += 1000; }
  int get() const override { return 2 * value; }
};

struct Padded : Base {
  int extra = 50;
  using Base::Base;
  int get() const override { return value + extra; }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Twice twice(out + 30, 3);
  Padded padded(out + 30, 4);
  Base* both[] = {&twice, &padded};
  for (int i = 0; i < 4; ++i) {
    const Base sliced = *both[i % 2];
    out[i] = sliced.get() + 100 * both[i % 2]->get();
    *both[1 - i % 2] = Base(out + 30, sliced.value + i);
  }
  for (int i = 0; i < 4; ++i) {
    union Room {
      Twice twice;
      Padded padded;
      Room() {}
      ~Room() {}
    } room;
    Base* made = nullptr;
    if (i % 2 == 0) made = new (&room.twice) Twice(out + 31, i + 1);
    else made = new (&room.padded) Padded(out + 31, i + 1);
    out[10 + i] = made->get();
    made->~Base();
  }
}
