// The two copies of Side differ on the host, and a pointer on the device leads to the whole object.
// config: bindings: {Side: "*"}
#include <inlay/inlay.hpp>

struct Side {
  virtual ~Side() = default;
};
struct Front : Side {};
struct Back : Side {};
struct Sheet : Front, Back {};

// error: 'Sheet' contains 'Side' more than once
INLAY_ENTRY_POINT bool probe(const Side* a, const Side* b) { return a == b; }
