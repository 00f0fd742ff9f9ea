//: inlay_pack
// The registers for `width` neighbouring elements of an array. Each function yields the element that it is
// given.
template <class T, int width>
struct inlay_pack {
  template <class U>
  __device__ U& read(U& place, int distance = 0);  // from this iteration's own element
  __device__ T& write(T& place);
  __device__ T& update(T& place) { return read(place), write(place); }

  struct Registers;
  Registers* registers;  // null in the iterations that go one at a time
};

//: inlay_for_packs
// A parallel loop. If `mayPack`, a thread takes `width` neighbours, with an inlay_pack for each array.
template <class T, int width, class Body, class... Elements>
__device__ inline void inlay_for_packs(T n, bool mayPack, Body body, const Elements*... arrays);

//: inlay_for_packs_2d
// A parallel loop. If `mayPack`, a thread takes `width` columns, with an inlay_pack for each array.
template <class T, int width, class Body, class... Elements>
__device__ inline void inlay_for_packs_2d(T rows, T columns, bool mayPack, Body body,
                                          const Elements*... arrays);

//: inlay_for_packs_cells
// A parallel loop. If `mayPack`, a thread takes `width` columns, with an inlay_pack for each array.
template <class T, int width, class Body, class... Elements>
__device__ inline void inlay_for_packs_cells(T rows, T columns, bool mayPack, Body body,
                                             const Elements*... arrays);

//: inlay_are_apart
template <class A, class B>
__device__ inline bool inlay_are_apart(size_t n, const A* a, const B* b) {
  return size_t(a) + n * sizeof(A) <= size_t(b) || size_t(b) + n * sizeof(B) <= size_t(a);
}

//: later inlay_packing
#ifndef INLAY_USES_PACKS
#define INLAY_USES_PACKS true
#endif

// The first lane loads them together, and they are stored after the last.
template <class T, int width>
struct inlay_pack<T, width>::Registers {
  static constexpr size_t bytes = width * sizeof(T), widest = bytes % 16 == 0 ? 16 : bytes & (0 - bytes);
  struct alignas(widest > alignof(T) ? widest : alignof(T)) Items {
    T at[width];
  };

  template <class U>
  __device__ static U* global(U* pointer) {
#ifdef __CUDA_ARCH__
    __builtin_assume(__isGlobal(pointer));
#endif
    return pointer;
  }

  __device__ inlay_pack at(int next) { return lane = next, inlay_pack{this}; }

  __device__ void store() {
    if (written == (1u << width) - 1 || (isLoaded && written != 0)) {
      *reinterpret_cast<Items*>(global(home)) = items;
      return;
    }
#pragma unroll
    for (int k = 0; k < width; ++k) {
      if (written >> k & 1) global(home)[k] = items.at[k];
    }
  }

  Items items;
  T* home;
  int lane;
  unsigned written;  // a bit for each lane
  bool isLoaded;
};

template <class T, int width>
template <class U>
__device__ inline U& inlay_pack<T, width>::read(U& place, int distance) {
  if (registers == nullptr) return place;
  Registers& own = *registers;
  if (own.lane == 0 && !own.isLoaded)
    own.items = *reinterpret_cast<const typename Registers::Items*>(own.global(&place - distance));
  own.isLoaded |= own.lane == 0;
  if (unsigned(own.lane + distance) < width) return own.items.at[own.lane + distance];
  return *own.global(&place);
}

template <class T, int width>
__device__ inline T& inlay_pack<T, width>::write(T& place) {
  if (registers == nullptr) return place;
  registers->home = &place - registers->lane;
  registers->written |= 1u << registers->lane;
  return registers->items.at[registers->lane];
}

// Packs start at the first index at which all arrays are aligned. A single thread keeps the loop's order.
template <class T, int width>
struct inlay_packing {
  template <class First, class... Others>
  __device__ inlay_packing(T n, bool mayPack, const First* array, const Others*... others) : singles(n) {
    constexpr size_t even = sizeof(First) & (0 - sizeof(First)), odd = sizeof(First) / even;
    const size_t index = (0 - size_t(array)) / even * (odd * odd * odd) % width;  // the cube undoes `odd`
    const bool areAligned = (isAligned(array, index) && ... && isAligned(others, index));
    if (INLAY_USES_PACKS && mayPack && areAligned && n >= 2 * width && gridDim.x * blockDim.x > 1)
      first = T(index), packs = (n - first) / width, singles = n - packs * width;
  }

  template <class Element>
  __device__ static bool isAligned(const Element* array, size_t index) {
    return (size_t(array) + index * sizeof(Element)) %
               alignof(typename inlay_pack<Element, width>::Registers::Items) ==
           0;
  }

  template <class Body, class... Registers>
  __device__ void run(T k, Body body, Registers... all) const {
#pragma unroll
    for (int lane = 0; lane < width; ++lane) body(first + k * width + lane, all.at(lane)...);
    (all.store(), ...);
  }

  __device__ T single(T k) const { return k < first ? k : k + packs * width; }

  T first = 0, packs = 0, singles;
};

//: later inlay_for_packs
template <class T, int width, class Body, class... Elements>
__device__ inline void inlay_for_packs(T n, bool mayPack, Body body, const Elements*... arrays) {
  const inlay_packing<T, width> packing(n, mayPack, arrays...);
  if constexpr (INLAY_USES_PACKS) {
    INLAY_FOR(T, k, packing.packs) packing.run(k, body, typename inlay_pack<Elements, width>::Registers()...);
  }
  INLAY_FOR(T, k, packing.singles) body(packing.single(k), inlay_pack<Elements, width>{}...);
}

//: later inlay_for_packs_2d
template <class T, int width, class Body, class... Elements>
__device__ inline void inlay_for_packs_2d(T rows, T columns, bool mayPack, Body body,
                                          const Elements*... arrays) {
  const inlay_packing<T, width> packing(columns, mayPack, arrays...);
  if constexpr (INLAY_USES_PACKS) {
    INLAY_FOR_2D(T, row, rows, k, packing.packs) {
      packing.run(
          k, [&](T column, inlay_pack<Elements, width>... all) { body(row, column, all...); },
          typename inlay_pack<Elements, width>::Registers()...);
    }
  }
  INLAY_FOR_2D(T, row, rows, k, packing.singles)
  body(row, packing.single(k), inlay_pack<Elements, width>{}...);
}

//: later inlay_for_packs_cells
template <class T, int width, class Body, class... Elements>
__device__ inline void inlay_for_packs_cells(T rows, T columns, bool mayPack, Body body,
                                             const Elements*... arrays) {
  const inlay_packing<T, width> packing(columns, mayPack, arrays...);
  if constexpr (INLAY_USES_PACKS) {
    INLAY_FOR_CELLS(T, row, rows, k, packing.packs) {
      packing.run(
          k, [&](T column, inlay_pack<Elements, width>... all) { body(row, column, all...); },
          typename inlay_pack<Elements, width>::Registers()...);
    }
  }
  INLAY_FOR_CELLS(T, row, rows, k, packing.singles)
  body(row, packing.single(k), inlay_pack<Elements, width>{}...);
}
