//: inlay_element
// The member of one object.
template <class T>
__device__ inline T& inlay_element(const inlay_column<T>& column) {
  const size_t lane = size_t(&column) % 256;
  T* const elements = reinterpret_cast<T*>(const_cast<char*>(reinterpret_cast<const char*>(&column)) - lane);
  return elements[lane];
}

//: inlay_read_ahead
// The tiles of a class follow each other, and a CPU does not guess that from their short columns.
template <class Tile>
__device__ inline void inlay_read_ahead(const Tile& tile) {
  for (size_t at = 0; at < sizeof(Tile); at += 64)
    INLAY_READ_AHEAD(reinterpret_cast<const char*>(&tile + 1) + at);
}

//: inlay_find_list
// Null unless the launch has sorted this list by class.
template <class List>
__device__ inline const List* inlay_find_list(const List* lists, const void* elements, size_t size) {
  for (; lists != nullptr && lists->elements != nullptr; ++lists) {
    if (lists->elements == elements && lists->size == size) return lists;
  }
  return nullptr;
}
