heap_per_thread: 2048
bindings:
  Source: "*"
extents:
  Table::cells: count
replace:
  Arena::operator new: fromHeap
  Arena::operator delete: toHeap
