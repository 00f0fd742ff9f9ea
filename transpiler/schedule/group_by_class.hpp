#pragma once

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// Where a parallel loop changes the objects of a list of a closed set, this lays out their members in
/// columns. Each loop over such a list gets a second form, with a copy of the body for each class, which it
/// takes if the launch has sorted the list into runs of neighbouring objects.
/// With `tagsInColumns`, an earlier run has chosen the layouts.
void groupByClass(Program& program, Kernels& kernels, const std::set<unsigned>* tagsInColumns = nullptr);

}  // namespace inlay
