// Searches the code that entry points may reach for what decides a type's form on the device: which smart
// pointers and std::functions own, which vectors change their size, and which members are only copied.
#pragma once

#include "frontend/import/importer.hpp"

namespace inlay::frontend {

/// Fills the linker's sets of names from the code that these may reach. That decides
/// types, so nothing may be imported yet.
void findOwned(Linker& linker, const std::vector<Found<clang::FunctionDecl>>& entryPoints);

/// The class of builtins/inlay/owners.hpp that this type imports as, or null.
clang::QualType ownerFor(Importer& importer, clang::QualType type);

/// Whether device code makes, moves or resizes a container with such elements, other than a FixedContainer.
bool mayChangeOwner(Importer& importer, clang::QualType container);

/// The device has nothing in its place.
bool isUnread(Importer& importer, const clang::FieldDecl* member);

/// Both sides of an assignment that copies a member from one object to another, or nulls.
std::pair<const clang::MemberExpr*, const clang::MemberExpr*> copiedMember(const clang::Stmt* code);

}  // namespace inlay::frontend
