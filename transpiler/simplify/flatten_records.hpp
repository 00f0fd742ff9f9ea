#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Makes one struct of a tuple's bases, and one union of a variant's unions, unless code names such a layer.
/// What the host sees of them keeps its layout. After unwrapRecords.
void flattenRecords(Program& program, const Kernels& kernels);

}  // namespace inlay
