// The solids' own classes, with ordinary virtual calls under OpenMP.
#include "harness/pixels.hpp"
#include "programs/solids.hpp"
#include "solids/layout.hpp"

namespace bench::solids {
namespace {

Contender make(Device device) {
  return shadeOnHost(viewFor(device),
                     [solid = sculpture(kLevels)](Float3 p) { return solid->distance({p.x, p.y, p.z}); });
}

const bool kAdded = addContender("solids", "ordinary", make);

}  // namespace
}  // namespace bench::solids
