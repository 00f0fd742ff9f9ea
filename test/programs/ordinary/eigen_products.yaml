heap_per_thread: 131072
