// Finds the smart pointers and std::functions that must own on the device. The others stay plain pointers
// there.
#pragma once

#include "frontend/import/importer.hpp"

namespace inlay::frontend {

/// Fills `linker.owned` from the code that these may reach. That decides types, so nothing may be imported
/// yet.
void findOwned(Linker& linker, const std::vector<Found<clang::FunctionDecl>>& entryPoints);

/// The class of builtins/inlay/owners.hpp that this type imports as, or null.
clang::QualType ownerFor(Importer& importer, clang::QualType type);

}  // namespace inlay::frontend
