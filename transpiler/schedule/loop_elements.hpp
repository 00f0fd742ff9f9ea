// The elements of arrays that one iteration of a parallel loop touches.
#pragma once

#include "analysis/reference_uses.hpp"
#include "schedule/strides.hpp"

namespace inlay {

/// Which way each test goes that leads to some code. All iterations of a pack agree on those.
using Guards = std::vector<std::pair<const Expr*, bool>>;

/// One access to an element that neighbouring iterations have side by side.
struct Element {
  Expr** place;  // null if the access goes through a reference that an earlier one has bound
  const Type* type;
  Stride stride;
  std::optional<Guards> guards;  // none if only some iterations of a pack may get there
  bool isRead;                   // or only part of it is written
  bool isWritten;
  Bytes used;  // for sure, whenever it runs
  bool onlyBinds = false;
  std::string name = {};  // of the variable that gets it, if any
};

/// In the order of the code. A pack is loaded early and stored late, so there is no list if another access
/// could come in between and touch them.
std::optional<std::vector<Element>> findElements(const Block& body, Strides& strides, Usage& usage,
                                                 Summaries& summaries);

}  // namespace inlay
