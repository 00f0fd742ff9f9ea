#pragma once

#include <set>
#include <string>

#include "ir/kernel.hpp"

namespace inlay {

/// Gives everything a name that means one thing where it is used, keeping the source's name unless it
/// clashes. Decides which operators stay operators and which constructors need a tag, so that each printed
/// call matches one function exactly. `foreign` holds the identifiers of the included headers.
void assignNames(const Kernels& kernels, const std::set<std::string>& foreign);

/// Whether CUDA or C++ has a global of this name.
bool isReservedGlobally(const std::string& name);

}  // namespace inlay
