#pragma once

#include "ir/kernel.hpp"

namespace inlay {

/// Marks the parameters that CUDA's compiler would otherwise copy to each thread's stack: those that are
/// passed on by reference, pointed to or indexed. Last, since it asks what each kernel does.
void markGridConstants(const Kernel& kernel);

}  // namespace inlay
