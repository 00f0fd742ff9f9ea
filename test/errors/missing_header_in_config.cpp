// An intrinsic's header that the configuration names must exist.
// config: intrinsics:
// config:   answer: {function: tuned, include: absent.cuh}  # error: cannot find the header 'absent.cuh'
#include <inlay/inlay.hpp>

int answer(int x);

INLAY_ENTRY_POINT int probe(int x) { return answer(x); }
