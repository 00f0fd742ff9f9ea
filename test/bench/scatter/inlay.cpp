// A scatter that is checked as it runs, and the same on the user's word.
#include "harness/buffers.hpp"
#include "scatter/flat.hpp"

namespace bench::scatter {

INLAY_ENTRY_POINT void checked(std::span<const int> places, std::span<const float> in, std::span<float> out) {
  inlay::parallel_for(in.size(), [&](std::size_t i) { out[places[i]] = in[i]; });
}

INLAY_ENTRY_POINT void unchecked(std::span<const int> places, std::span<const float> in,
                                 std::span<float> out) {
  inlay::parallel_for(inlay::independent, in.size(), [&](std::size_t i) { out[places[i]] = in[i]; });
}

INLAY_ENTRY_POINT void clear(std::span<float> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) { out[i] = 0; });
}

namespace {

template <auto entry>
Contender make(Device device) {
  const auto with = [&](const auto& places) {
    return mapNoise(device, places->size(), [=](const auto& in, auto& out) {
      // Each run would otherwise store what is there already, which is cheaper to check.
      inlay::launch<clear>(out);
      inlay::launch<entry>(*places, in, out);
    });
  };
  const auto places = placesFor(device);
  return device == Device::Cpu ? with(places) : with(std::make_shared<const inlay::Buffer<int>>(*places));
}

const bool kAdded = addWorkload("scatter", {}) && addContender("scatter", "inlay", make<checked>) &&
                    addContender("scatter", "unchecked", make<unchecked>);

}  // namespace
}  // namespace bench::scatter
