// A vector cannot grow.
#include <inlay/inlay.hpp>

#include <vector>

// error: 'std::vector::push_back' would allocate
void record(std::vector<int>& log, int x) { log.push_back(x); }

// note: from entry point 'probe' through 'record'
INLAY_ENTRY_POINT void probe(std::vector<int>& log) { record(log, 1); }
