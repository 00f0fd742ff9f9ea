// Running the kernels of one launch.
#pragma once

#include "device.hpp"

namespace inlay::runtime {

/// Fills constant memory and runs every phase. `values` point at the device values of the arguments that have
/// one, and then at the result's address. Returns the site of an INLAY_FAIL that was reached, or 0.
int execute(Program& program, const glue::Kernel& kernel, std::optional<Geometry> geometry,
            void* const* values);

}  // namespace inlay::runtime
