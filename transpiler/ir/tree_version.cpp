#include "ir/tree_version.hpp"

namespace inlay {

std::string_view treeVersion() { return INLAY_TREE_VERSION; }

}  // namespace inlay
