#pragma once

#include <span>

#include "ir/kernel.hpp"

namespace inlay {

inline void addTransfers(const Transfer* transfer, std::set<const Transfer*>& all) {
  if (transfer == nullptr || !all.insert(transfer).second) return;
  addTransfers(transfer->element, all);
  for (const Transfer* object : transfer->cases) addTransfers(object, all);
  for (const Transfer::Member& member : transfer->members) addTransfers(member.transfer, all);
}

/// All that these arguments lead to.
inline std::set<const Transfer*> transfersOf(std::span<const Argument> arguments) {
  std::set<const Transfer*> all;
  for (const Argument& argument : arguments) addTransfers(argument.transfer, all);
  return all;
}

}  // namespace inlay
