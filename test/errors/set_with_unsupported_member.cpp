// A wildcard takes in every implementation, so each of them must be fit for the device.
// config: bindings: {Source: "*"}
#include <inlay/inlay.hpp>

struct Source {
  virtual int next() const = 0;
};

struct Constant : Source {
  int next() const override { return 1; }
};

int readPort();

struct Port : Source {
  int next() const override { return readPort(); }  // error: 'readPort'
};

INLAY_ENTRY_POINT int probe(const Source& source) { return source.next(); }
