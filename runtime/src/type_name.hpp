#pragma once

#include <string>
#include <typeinfo>

namespace inlay::runtime {

/// The type as the configuration spells it.
std::string typeName(const char* mangled);
inline std::string typeName(const std::type_info& type) { return typeName(type.name()); }

}  // namespace inlay::runtime
