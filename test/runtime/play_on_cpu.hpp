#pragma once

#include "stand_in_driver.hpp"

namespace inlay::test {

/// For StandInDriver::play: runs the registered kernel of that name on the CPU device.
int playOnCpu(const DriverLaunch& launch, void** parameters);

}  // namespace inlay::test
