#pragma once

#include "frontend/import/importer.hpp"

namespace inlay::frontend {

/// The line for `extents`. It has a value if the class always allocates so many elements, as its members
/// tell.
Addition proposeExtent(Importer& importer, const clang::FieldDecl* pointer);

}  // namespace inlay::frontend
