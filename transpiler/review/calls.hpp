// The calls that a kernel makes as it is bound, before inlining hides them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "review/host_data.hpp"

namespace inlay {

struct BoundCall {
  const void* context = nullptr;  // of the callee
  const Function* callee = nullptr;
  Location location;
  bool isDispatched = false;
  bool leadsToLoop = false;  // a parallel one
  bool isRecursive = false;  // of the callee
  std::string decision;      // why it goes to this callee, if C++ would choose at run time
};

/// By the caller's context, in the order in which they run. The kernel's context is null.
using BoundCalls = std::map<const void*, std::vector<BoundCall>>;

BoundCalls findCalls(const Kernel& kernel, const HostData& data);

}  // namespace inlay
