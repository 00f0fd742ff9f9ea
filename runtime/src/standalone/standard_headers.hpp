// Headers that files written for nvcc include, and that NVRTC or the CPU device lacks.
#pragma once

#include <optional>
#include <string>

namespace inlay::runtime::standalone {

/// What takes the place of the header `name` on both devices, if anything does.
std::optional<std::string> standardHeader(const std::string& name);

}  // namespace inlay::runtime::standalone
