bindings:
  Gauge: Dial
extents:
  Table::first: last - first
  Line::gaps: points - 1
  Rows::cells: ROWS
per_thread: [Workspace::value, Memo::key, Memo::result, Stage::last]
