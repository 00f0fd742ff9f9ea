per_thread: [Search::near]
