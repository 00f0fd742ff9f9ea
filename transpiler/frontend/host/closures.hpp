// What GCC and Clang agree on about a lambda as it is written.
#pragma once

#include "frontend/clang_ast.hpp"

namespace inlay::frontend {

/// They give it the same mangled name.
bool hasPortableName(const clang::CXXRecordDecl* closure);

/// They put its captures in the same places.
bool hasPortableLayout(const clang::CXXRecordDecl* closure);

}  // namespace inlay::frontend
