// Launching entry points on a device. C++20; link inlay::runtime.
#pragma once

#include <string>

#include "inlay/algorithms.hpp"
#include "inlay/buffer.hpp"
#include "inlay/error.hpp"
#include "inlay/inlay.hpp"
#include "inlay/launch.hpp"
#include "inlay/resident.hpp"
#include "inlay/specialize.hpp"
#include "inlay/standalone.hpp"
#include "inlay/stream.hpp"
#include "inlay/verify.hpp"

namespace inlay {

/// The device that INLAY_DEVICE selects: "cpu", or "cuda:N" followed by the GPU's name in parentheses.
std::string deviceName();

/// Frees the device memory that is kept for later launches.
void releaseKeptMemory();

}  // namespace inlay
