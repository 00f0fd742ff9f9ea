bindings:
  Term: [Scaled, Offset, Sum, Total, Walked, Defaulted, Squared]
per_thread: [Squared::last]
