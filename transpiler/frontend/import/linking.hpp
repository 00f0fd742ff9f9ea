// Which of the sources' definitions of an entity counts, as a linker decides it.
#pragma once

#include "frontend/import/importer.hpp"

namespace inlay::frontend {

/// Of a function or a global: it is neither inline nor from a template, so no other source repeats it.
bool isOnlyDefinition(const clang::Decl* definition);

struct Definition {
  Found<clang::ValueDecl> found;
  std::optional<Diagnostic> conflict = {};  // if only the order of linking tells which one the host has
};

/// `declarations` are those of one entity in each source. Asks for more sources where those could tell more.
template <class Declaration>
Definition findDefinition(const std::vector<Found<Declaration>>& declarations);

/// What a virtual call may run in the sources that have been read. That includes `method`, unless it is pure.
std::vector<Found<clang::FunctionDecl>> overridersOf(Importer& importer, const clang::CXXMethodDecl& method);

}  // namespace inlay::frontend
