// Whether code that `ignore` or `replace` takes away may have kept a loop's iterations apart.
#pragma once

#include "frontend/import/importer.hpp"

namespace inlay::frontend {

/// What to assume of a C function, or a library's, whose body is not in the sources.
enum class Foreign : std::uint8_t { TakesNoLock, MayLock };

/// Whether a call takes a lock, or asks which thread runs it, at any depth. A body of the user's that cannot
/// be seen may do so, as may the target of a pointer, for which `function` is null.
bool keepsThreadsApart(Importer& importer, const clang::FunctionDecl* function, Foreign foreign);

}  // namespace inlay::frontend
