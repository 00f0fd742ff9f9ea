// Reading and printing plain data by its glue::Contents.
#pragma once

#include <cstddef>
#include <string>

#include "inlay/glue.hpp"

namespace inlay::runtime {

/// Whether it is a float or a double.
bool isReal(const glue::Contents& contents);
double readReal(const glue::Contents& contents, const std::byte* value);

/// Numbers in the fewest digits that read back the same, aggregates in braces, the rest in hexadecimal.
std::string spellValue(const glue::Contents& contents, const std::byte* value);

}  // namespace inlay::runtime
