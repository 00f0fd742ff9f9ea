#include <nvtx3/nvToolsExt.h>

#include "timing.hpp"

namespace inlay::runtime {

void pushRange(const char* name) { nvtxRangePushA(name); }
void popRange() { nvtxRangePop(); }

}  // namespace inlay::runtime
