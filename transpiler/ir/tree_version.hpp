#pragma once

#include <string_view>

namespace inlay {

/// The release, and a hash of the files that decide how a tree is serialised. The build works it out.
std::string_view treeVersion();

}  // namespace inlay
