#pragma once

#include <string>

#include "support/diagnostics.hpp"

namespace inlay {

/// Reports an error unless the file holds exactly `text`, and prints the difference to standard output.
void checkCurrent(const std::string& path, const std::string& text, bool usesColour,
                  Diagnostics& diagnostics);

}  // namespace inlay
