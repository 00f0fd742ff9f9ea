#pragma once

#include "frontend/index.hpp"
#include "frontend/project/summary.hpp"

namespace inlay::frontend {

/// Leaves the syntax tree as it is, so that no result depends on whether the summary was stored.
Summary summarise(Unit& unit, const Index& index);

}  // namespace inlay::frontend
