// The host's vector cannot grow.
#include <inlay/inlay.hpp>

#include <vector>

// error: this changes the size of 'log', a container from the host
void record(std::vector<int>& log, int x) { log.push_back(x); }

// note: from entry point 'probe' through 'record'
INLAY_ENTRY_POINT void probe(std::vector<int>& log) { record(log, 1); }
