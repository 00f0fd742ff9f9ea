// An intrinsic's header must exist.
#include <inlay/inlay.hpp>

// error: cannot find the header 'absent.cuh'
INLAY_INTRINSIC_INCLUDE("absent.cuh") INLAY_INTRINSIC_FUNCTION("tuned") int answer(int x);

INLAY_ENTRY_POINT int probe(int x) { return answer(x); }
