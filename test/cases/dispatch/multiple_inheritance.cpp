// A call through the second base reaches the whole object, and one function overrides two.
#include <inlay/inlay.hpp>

struct Reader {
  virtual ~Reader() = default;
  virtual int read() const = 0;
  virtual int id() const { return 1; }
  int reads = 10;
};

struct Writer {
  virtual ~Writer() = default;
  virtual void write(int x) = 0;
  virtual int id() const { return 2; }
  int writes = 20;
};

struct Cell : Reader, Writer {
  int read() const override { return value + reads; }
  void write(int x) override { value = x + writes++; }
  int id() const override { return value; }
  int value = 0;
};

void transfer(const Reader& from, Writer& to) { to.write(from.read() + to.id()); }

INLAY_ENTRY_POINT void probe(long long* out) {
  Cell a, b;
  transfer(a, b);
  transfer(b, b);
  Writer* writer = &b;
  out[0] = writer->id();
  out[1] = static_cast<Cell*>(writer)->reads + writer->writes;
  out[2] = static_cast<Reader&>(b).id() + writer->Writer::id();
}
