// What glue would tell about a kernel, read from the text of a .cu that has none.
#pragma once

#include <string>

#include "standalone/files.hpp"

namespace inlay::runtime::standalone {

struct Facts {
  bool canFail = false;  // the file or a header uses INLAY_FAIL
  // Only in a file that inlay wrote.
  bool hasPhases = false;
  bool hasConstantsToFill = false;
};

/// Nothing in a comment or a literal counts, except for the title by which inlay's files are known.
Facts readFacts(const Files& files, const std::string& kernel);

}  // namespace inlay::runtime::standalone
