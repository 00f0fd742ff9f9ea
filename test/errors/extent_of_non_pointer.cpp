// Only a raw pointer has an extent.
// config: extents:
// config:   Mesh::count: 4  # error: 'Mesh::count' is not a pointer
#include <inlay/inlay.hpp>

struct Mesh {
  int count;
};

INLAY_ENTRY_POINT int probe(const Mesh& mesh) { return mesh.count; }
