#pragma once

#include <vector>

#include "support/diagnostics.hpp"

namespace inlay::frontend {

/// A warning for the first #if in `file` that asks which compiler, or how much optimisation, is at work:
/// inlay may take another branch than the host's compiler does.
std::vector<Diagnostic> findCompilerTests(const SourceFile& file);

}  // namespace inlay::frontend
