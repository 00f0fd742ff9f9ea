// A member pointer with no extent leads to one object.
// unplaced note: Mesh::cells: TODO  # the number of elements, perhaps count
#include <inlay/inlay.hpp>

struct Mesh {
  const int* cells;
  int count;
};

// error: 'mesh.cells' is indexed
INLAY_ENTRY_POINT int probe(const Mesh& mesh) { return mesh.cells[mesh.count - 1]; }
