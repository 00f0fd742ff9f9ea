#pragma once

#include <string>
#include <vector>

#include "frontend/sources.hpp"

namespace inlay {

/// Keeps the entry points that have one of these names, or all if there are none. A name may lack its scopes
/// and its template arguments.
void selectEntries(Sources& sources, const std::vector<std::string>& names, Diagnostics& diagnostics);

/// Whether that name would select any.
bool namesEntry(const Sources& sources, const std::string& name);

}  // namespace inlay
