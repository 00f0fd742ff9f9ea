#pragma once

#include "ir/type.hpp"

namespace inlay::frontend {

/// The .cu gets an intrinsic's text as it is, so it must not reach past its own place there.
void checkIntrinsicText(const Intrinsic& intrinsic, Location location, Diagnostics& diagnostics);

}  // namespace inlay::frontend
