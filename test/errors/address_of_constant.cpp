// The device's copy of a constant is not at the address that the host's pointer is uploaded to.
#include <inlay/inlay.hpp>

struct Material {
  float index;
};

constexpr Material kGlass{1.5f};

INLAY_ENTRY_POINT bool probe(const Material* material) {
  return material == &kGlass;  // error: the device has its own copy
}
