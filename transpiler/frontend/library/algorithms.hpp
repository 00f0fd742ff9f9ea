// The entry points behind inlay::map and inlay::reduce.
#pragma once

#include "frontend/import/importer.hpp"

namespace inlay::frontend {

/// One for each operation that this source passes, named after it and placed at the call. Refuses a lambda
/// that the host could not hand over.
std::vector<Function*> importAlgorithms(Importer& importer);

/// The identity that the launch in algorithms.hpp asks for. Empty if it cannot be known.
std::string algorithmIdentity(Importer& importer, const clang::FunctionDecl* decl);

}  // namespace inlay::frontend
