// Finds the smart pointers and std::functions that must own on the device, where the others stay plain
// pointers, and the strings and containers in members that device code only makes, copies and destroys.
#pragma once

#include "frontend/import/importer.hpp"

namespace inlay::frontend {

/// Fills `linker.owned` and `linker.unread` from the code that these may reach. That decides types, so
/// nothing may be imported yet.
void findOwned(Linker& linker, const std::vector<Found<clang::FunctionDecl>>& entryPoints);

/// The class of builtins/inlay/owners.hpp that this type imports as, or null.
clang::QualType ownerFor(Importer& importer, clang::QualType type);

/// The device has nothing in its place.
bool isUnread(Importer& importer, const clang::FieldDecl* member);

/// Both sides of an assignment that copies a member from one object to another, or nulls.
std::pair<const clang::MemberExpr*, const clang::MemberExpr*> copiedMember(const clang::Stmt* code);

}  // namespace inlay::frontend
