// Makes Clang read a source for the system that the host's compiler builds for.
#pragma once

#include "frontend/host_compiler.hpp"

namespace inlay::frontend {

/// Clang's flags for the host's target and its C and C++ libraries, which need not be the ones that Clang
/// would find.
std::vector<std::string> systemFlags(const HostCompiler& host);

/// Why inlay cannot follow that system, to go after "it", or nothing.
std::optional<std::string> unsupportedSystem(const HostCompiler& host);

}  // namespace inlay::frontend
