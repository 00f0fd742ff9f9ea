// A reduction in CUDA's own model: warp shuffles, then shared memory, then a second kernel. It is generic in
// the element, the initial value, the transform and the operator.
#include <inlay/runtime.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <limits>
#include <span>
#include <vector>

/// `transform(element, index)` makes a Value of each element. `op` must be associative and commutative, and
/// `identity` must change nothing, as every thread starts from it.
template <class Element, class Value, class Transform, class Op>
class Reducer {
 public:
  Reducer(unsigned warps, Value identity, Transform transform, Op op)
      : warps_(warps), identity_(identity), transform_(transform), op_(op) {}

  Value operator()(std::span<const Element> elements) const {
    constexpr int kBlocks = 16;
    const unsigned threads = warps_ * inlay::kWarpSize;
    inlay::Buffer<Value> partials(kBlocks);
    Value total = identity_;
    inlay::launch<&Reducer::reduceElements>(inlay::Grid{kBlocks, threads}, *this, elements, partials);
    inlay::launch<&Reducer::reducePartials>(inlay::Grid{1, threads}, *this, partials, total);
    return total;
  }

  /// Leaves one value for each block.
  INLAY_ENTRY_POINT void reduceElements(std::span<const Element> elements, std::span<Value> partials) const {
    const std::size_t first = inlay::blockIdx.x * inlay::blockDim.x + inlay::threadIdx.x;
    const unsigned stride = inlay::gridDim.x * inlay::blockDim.x;
    Value value = identity_;
    for (std::size_t i = first; i < elements.size(); i += stride) {
      value = op_(value, transform_(elements[i], i));
    }
    value = acrossBlock(value);
    if (inlay::threadIdx.x == 0) partials[inlay::blockIdx.x] = value;
  }

  /// Runs as one block.
  INLAY_ENTRY_POINT void reducePartials(std::span<const Value> partials, Value& total) const {
    Value value = identity_;
    for (std::size_t i = inlay::threadIdx.x; i < partials.size(); i += inlay::blockDim.x) {
      value = op_(value, partials[i]);
    }
    value = acrossBlock(value);
    if (inlay::threadIdx.x == 0) total = value;
  }

 private:
  /// Every lane gets the result.
  Value acrossWarp(Value value) const {
    for (unsigned distance = inlay::kWarpSize / 2; distance > 0; distance /= 2) {
      value = op_(value, inlay::shuffle_xor(value, static_cast<int>(distance)));
    }
    return value;
  }

  /// Thread 0 gets the result.
  Value acrossBlock(Value value) const {
    const inlay::SharedArray<Value> ofWarp(warps_);  // warps_ is a constant in inlay.yaml
    const unsigned lane = inlay::threadIdx.x % inlay::kWarpSize;
    const unsigned warp = inlay::threadIdx.x / inlay::kWarpSize;
    value = acrossWarp(value);
    if (lane == 0) ofWarp[warp] = value;
    inlay::sync_block();
    if (warp == 0) value = acrossWarp(lane < warps_ ? ofWarp[lane] : identity_);
    return value;
  }

  unsigned warps_;
  Value identity_;
  Transform transform_;
  Op op_;
};

template <class Element, class Value, class Transform, class Op>
Value reduce(const std::vector<Element>& elements, Value identity, Transform transform, Op op) {
  return Reducer<Element, Value, Transform, Op>(4, identity, transform, op)(elements);
}

template <class T>
struct As {
  T operator()(T element, std::size_t /*index*/) const { return element; }
};

struct Max {
  float operator()(float a, float b) const { return a < b ? b : a; }
};

struct Peak {
  float height;
  unsigned index;
};

struct AsPeak {
  Peak operator()(float element, std::size_t index) const { return {element, static_cast<unsigned>(index)}; }
};

/// Of equal peaks it takes the first, which makes it commutative.
struct Higher {
  Peak operator()(Peak a, Peak b) const {
    return b.height > a.height || (b.height == a.height && b.index < a.index) ? b : a;
  }
};

int main() {
  constexpr int kCount = 100'003;
  constexpr float kLowest = std::numeric_limits<float>::lowest();
  std::vector<int> numbers(kCount);
  std::vector<float> heights(kCount);
  inlay::Random random(1);
  for (int i = 0; i < kCount; ++i) {
    numbers[i] = i + 1;
    heights[i] = random.uniform_float() - 2;
  }

  const long long sum = reduce(numbers, 0LL, As<long long>(), std::plus<>());
  const float maximum = reduce(heights, kLowest, As<float>(), Max());
  const Peak peak = reduce(heights, Peak{kLowest, 0}, AsPeak(), Higher());
  std::printf("On %s\nsum      %lld\nmaximum  %f\narg-max  %f at %u\n", inlay::deviceName().c_str(), sum,
              maximum, peak.height, peak.index);

  const auto highest = std::ranges::max_element(heights);
  const bool ok = sum == kCount * (kCount + 1LL) / 2 && maximum == *highest && peak.height == *highest &&
                  heights.begin() + peak.index == highest;
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
