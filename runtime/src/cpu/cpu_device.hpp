// The device that runs a .cu on the host's cores.
#pragma once

#include "device.hpp"

namespace inlay::runtime::cpu {

std::unique_ptr<Device> openDevice();

}  // namespace inlay::runtime::cpu
