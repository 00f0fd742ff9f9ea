#pragma once

#include "stand_in_driver.hpp"

namespace inlay::test {

/// For StandInDriver::play: runs the kernel of that name, from the same text, on the CPU device.
std::function<int()> playOnCpu(const DriverModule& module, const DriverLaunch& launch, void** parameters);

}  // namespace inlay::test
