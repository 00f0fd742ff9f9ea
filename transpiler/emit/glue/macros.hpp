// What the glue does about the macros of the source that it follows.
#pragma once

#include "ir/input.hpp"

namespace inlay {

/// Directives that undefine those whose names the glue or its headers might use.
std::string hideMacros(const HostMacros& macros);
/// Directives that bring them back.
std::string restoreMacros(const HostMacros& macros);
/// Directives that stop a compiler that answers the source's questions otherwise than inlay did.
std::string confirmCompiler(const HostMacros& macros);

}  // namespace inlay
