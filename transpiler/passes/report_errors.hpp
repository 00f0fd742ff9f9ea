#pragma once

#include "ast/kernel.hpp"

namespace inlay {

/// Reports each Error node and each warning that a kernel reaches, with the calls that lead there.
void reportErrors(const Kernels& kernels, Diagnostics& diagnostics);

}  // namespace inlay
