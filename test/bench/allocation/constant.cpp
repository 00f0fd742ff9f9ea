// The solver with a constant length. ROW declares a row, and FREE ends one.
#include <inlay/inlay.hpp>

#include <memory>
#include <span>
#include <vector>

#include "allocation/flat.hpp"

using bench::allocation::kLongest;

#if FORM == 1
#define ROW(name) auto* name = new float[kLongest]()
#define FREE(name) delete[] name
#elif FORM == 2
#define ROW(name) std::vector<float> name(kLongest)
#elif FORM == 3
#define ROW(name) const auto name = std::make_unique<float[]>(kLongest)
#else
#define ROW(name) float name[kLongest] = {}
#endif
#ifndef FREE
#define FREE(name)
#endif

INLAY_ENTRY_POINT void solve(std::span<const float> heights, int length, std::span<float> out) {
  inlay::parallel_for(out.size(), [&](std::size_t i) {
    ROW(upper);
    ROW(values);
    out[i] = bench::allocation::diffuse(heights[i], length, upper, values);
    FREE(values);
    FREE(upper);
  });
}
