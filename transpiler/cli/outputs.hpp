#pragma once

#include <string>
#include <vector>

#include "support/diagnostics.hpp"

namespace inlay {

struct Output {
  std::string path;  // empty for standard output
  std::string text;
  bool keepsTimestamp = false;  // is left alone if it already holds `text`, so that nothing is rebuilt
};

/// Replaces all of the files, each atomically, or none if any cannot be written.
void writeOutputs(const std::vector<Output>& outputs, const std::vector<std::string>& inputs,
                  Diagnostics& diagnostics);

std::string depfileText(const std::string& target, std::vector<std::string> inputs);

}  // namespace inlay
