//: inlay_first_aligned INLAY_IN INLAY_OUT INLAY_INOUT INLAY_NEAR
// The first index at which all arrays are aligned for packs of `width` elements, or -1.
template <int width, class First, class... Others>
__device__ inline int inlay_first_aligned(First* first, Others*... others) {
  const int index = (0 - size_t(first)) / sizeof(First) % width;
  const size_t rest = ((size_t(first) % sizeof(First)) | ... |
                       ((size_t(others) + index * sizeof(Others)) % (width * sizeof(Others))));
  return rest == 0 ? index : -1;
}

#ifndef INLAY_PACKS  // unrolling makes a copy of the body for each lane of a pack, and one for the rest
// clang-format off
#define INLAY_PACKS(T, n, width, first)                                                            \
  if (constexpr int inlay_width = width; true)                                                     \
    if (int inlay_first = (n) >= 2 * width && gridDim.x * blockDim.x > 1 ? (first) : -1; true)     \
      if (const T inlay_packs = inlay_first < 0 ? 0 : ((n) - inlay_first) / width; true)           \
        _Pragma("unroll") for (int inlay_lanes = width; inlay_lanes > 0; inlay_lanes -= width - 1) \
          if (const T inlay_count = inlay_lanes > 1 ? inlay_packs : (n) - inlay_packs * width; true)
#define INLAY_EACH(T, i)                                                                           \
  if (inlay_slot inlay_slots[12]; true)                                                            \
    _Pragma("unroll") for (int inlay_lane = 0; inlay_lane < inlay_width; ++inlay_lane)             \
      if (T i = inlay_lanes > 1            ? inlay_first + inlay_k * inlay_width + inlay_lane      \
                : inlay_k < (T)inlay_first ? inlay_k : inlay_k + inlay_packs * inlay_width;        \
          inlay_lane < inlay_lanes)
// clang-format on

// An element, which is part of a pack that the first lane loads into a slot and the last one stores.
#define INLAY_IN(slot, place) INLAY_NEAR(slot, place, 0)
#define INLAY_NEAR(slot, place, distance) INLAY_ELEMENT(slot, place, false).read(distance)
#define INLAY_OUT(slot, place) INLAY_ELEMENT(slot, place, true).get(0)
#define INLAY_INOUT(slot, place) INLAY_ELEMENT(slot, place, true).read(0)
#define INLAY_ELEMENT(slot, place, isStored)                          \
  inlay_packed<decltype(inlay_value(place)), inlay_width, isStored> { \
    &(place), inlay_slots[slot], inlay_lane, inlay_lanes              \
  }
template <class T>
__device__ T inlay_value(T);
struct inlay_slot {
  alignas(16) unsigned char bytes[16];
  bool isLoaded = false;
};
template <class T, int width, bool isStored>
struct inlay_packed {
  struct alignas(width * sizeof(T)) Pack {
    T items[width];
  };
  __device__ T* at(int distance) {
#ifdef __CUDA_ARCH__
    __builtin_assume(__isGlobal(place));
#endif
    return const_cast<T*>(place) + distance;
  }
  __device__ Pack& held() { return reinterpret_cast<Pack&>(slot.bytes); }
  __device__ T& get(int distance) {
    return lanes > 1 && unsigned(lane + distance) < width ? held().items[lane + distance] : *at(0);
  }
  __device__ T& read(int distance) {
    if (lanes > 1 && lane == 0 && !slot.isLoaded) held() = *reinterpret_cast<Pack*>(at(-distance));
    slot.isLoaded |= lane == 0;
    return get(distance);
  }
  __device__ ~inlay_packed() {
    if (isStored && lane == width - 1) *reinterpret_cast<Pack*>(at(-lane)) = held();
  }

  const T* place;
  inlay_slot& slot;
  int lane, lanes;
};
#endif
