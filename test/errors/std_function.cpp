// std::function is refused.
#include <inlay/inlay.hpp>

#include <functional>

// error: 'std::function<int (int)>' is not supported
INLAY_ENTRY_POINT int probe(const std::function<int(int)>& function) { return function(1); }
