// config: constants: {probe.count: 4}
#include <inlay/inlay.hpp>

INLAY_ENTRY_POINT int probe(int count) {
  return ++count;  // error: is listed under 'constants', so it cannot be written
}
