// What the sources offer, whether a kernel reaches it or not.
#pragma once

#include "frontend/import/importer.hpp"

namespace inlay::frontend {

/// Those of `entryPoints`, then the marked templates that have no instance among them.
std::vector<EntryDeclaration> entryDeclarations(Linker& linker, const std::vector<Function*>& entryPoints);

/// With its parameters, if it is overloaded.
std::string nameInConfig(Linker& linker, const Function& function);

std::vector<Record*> polymorphicClasses(Linker& linker);

std::vector<const Type*> typesOfGlobals(Linker& linker);

}  // namespace inlay::frontend
