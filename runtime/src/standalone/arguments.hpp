// Checking what the caller gave against a kernel's parameters.
#pragma once

#include <array>
#include <string>

#include "standalone/signature.hpp"

namespace inlay::runtime::standalone {

/// Room for a number, a pointer or a span.
using Room = std::array<std::size_t, 2>;

/// Returns the address of the parameter's bytes, which may lie in `room`. Throws an Error that goes on from
/// "argument 1 of 'f' ".
const void* convert(const detail::StandaloneArgument& argument, const Parameter& parameter, Room& room);

/// Such as "const float*".
std::string spell(const Parameter& parameter);

}  // namespace inlay::runtime::standalone
