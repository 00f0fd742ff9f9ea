heap_per_thread: 16384  # the default
