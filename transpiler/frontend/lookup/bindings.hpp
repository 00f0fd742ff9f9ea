#pragma once

#include "frontend/lookup/name_lookup.hpp"

namespace inlay::frontend {

/// Looks up both sides of a binding, checks that they fit, and adds it to the variant.
void addBinding(Linker& linker, const config::Binding& written, Variant& variant);

/// Reports two keys that spell one type differently.
void checkDistinct(Linker& linker, const std::vector<config::Binding>& bindings);

}  // namespace inlay::frontend
