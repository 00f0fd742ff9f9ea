// Makes the order of effects, copies and destructions show in one number.
#pragma once
#include <inlay/inlay.hpp>

struct Log {
  long long& hash;
  int note(int n) {
    hash = (hash * 131 + n + 1000000007) % 1000000007;
    return n;
  }
};

// Also notices if its bytes are moved behind its back, or if it is used after its end.
struct Traced {
  Log* log;
  int id;
  const Traced* self = this;
  Traced(Log& to, int id) : log(&to), id(id) { note(1); }
  Traced(const Traced& other) : log(other.log), id(other.get() + 1) { note(2); }
  Traced(Traced&& other) : log(other.log), id(other.get() + 2) {
    other.id = -1;
    note(3);
  }
  Traced& operator=(const Traced& other) {
    id = other.get() + 3;
    note(4);
    return *this;
  }
  ~Traced() {
    note(5);
    self = nullptr;
  }
  int get() const { return self == this ? id : -777; }
  explicit operator bool() const { return get() > 0; }
  void note(int event) const { log->note(get() * 10 + event); }
};
