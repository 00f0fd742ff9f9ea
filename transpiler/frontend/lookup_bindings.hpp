#pragma once

#include "frontend/name_lookup.hpp"

namespace inlay::frontend {

/// Looks up both sides of a binding, checks that they fit, and adds it to the variant.
void addBinding(Linker& linker, const config::Binding& written, Variant& variant);

}  // namespace inlay::frontend
