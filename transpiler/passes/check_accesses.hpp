#pragma once

#include "ast/kernel.hpp"
#include "passes/host_shapes.hpp"

namespace inlay {

/// Marks what the kernel writes, indexes and reads outside its parallel loop, and refuses each access whose
/// effect would differ from the ordinary call's. Gives it phases if its threads cannot all repeat the code
/// round the loop. Adds to `outOfLine` the bound objects whose address matters, after which the kernel must
/// be bound again.
void checkAccesses(Kernel& kernel, const Settings& settings, OutOfLine& outOfLine, Diagnostics& diagnostics);

}  // namespace inlay
