// Launches that are given host spans.
#include <inlay/runtime.hpp>

#include <span>

#include "transfer/flat.hpp"

namespace bench::transfer {

INLAY_ENTRY_POINT void fill(std::span<float> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) { out[i] = filled(i); });
}

INLAY_ENTRY_POINT void update(std::span<float> values) {
  inlay::parallel_for(values.size(), [&](std::size_t i) { values[i] = updated(values[i]); });
}

namespace {

template <auto entry>
Contender make(Device) {
  return onNoise([](std::span<float> values) { inlay::launch<entry>(values); });
}

const bool kAdded = addWorkload("fill", {}) && addContender("fill", "inlay", make<fill>) &&
                    addWorkload("update", {}) && addContender("update", "inlay", make<update>);

}  // namespace
}  // namespace bench::transfer
