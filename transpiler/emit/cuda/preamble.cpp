#include "emit/cuda/preamble.hpp"

#include <llvm/ADT/StringExtras.h>

#include "emit/cuda/helpers.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

// nvcc declares it only in <cstdio>, which NVRTC lacks.
constexpr std::string_view kCudasPrintf = "extern \"C\" __device__ int printf(const char* format, ...);\n";
constexpr std::string_view kPlacementNew =
    R"(#if defined(__NVCC__) && !defined(__CUDA_ARCH__)  // nvcc has it built in only for the device
__host__ __device__ void* operator new(size_t, void* place) noexcept;
__host__ __device__ void operator delete(void*, void* place) noexcept;
#endif
)";
constexpr std::string_view kSpan = "template <class T>\nstruct Span {\n  T* data;\n  size_t size;\n};\n";
constexpr std::string_view kColumn =
    R"(// One member of the 256 objects in a tile. An object's address is that of its tile plus its lane.
template <class T>
struct inlay_column {
  // Of a tile.
  __device__ T& operator[](size_t lane) { return reinterpret_cast<T*>(this)[lane]; }
  __device__ const T& operator[](size_t lane) const { return reinterpret_cast<const T*>(this)[lane]; }

  char bytes[256 * sizeof(T)];
};
)";
constexpr std::string_view kObjectGraph =
    "using ObjectGraph = const char* __restrict__;  // see uploaded()\n";
constexpr std::string_view kNothing =
    "// What a pointer that is always null points to.\nstruct Nothing {};\n";
constexpr std::string_view kOverload =
    "// Tells apart constructors that have the same parameters.\ntemplate <int>\nstruct Overload {};\n";
constexpr std::string_view kAsLvalue =
    "template <class T>\n__device__ inline T& asLvalue(T&& temporary) {\n  return temporary;\n}\n";

// In the next five, @address is the number of bits of an address and @tag that of a tag.
constexpr const char* kTagOf =
    R"(// A pointer that may lead to one of several classes holds the tag of the class in its upper @tag bits.
template <class Tag>
__device__ inline Tag tagOf(const volatile void* pointer) {
  return Tag(reinterpret_cast<size_t>(pointer) >> @address);
}
)";

// The shifts stay even for a pointer without a tag: CUDA 13's optimiser may never finish on a loaded pointer
// that is converted as it is.
constexpr const char* kUploaded =
    R"(// What a pointer from the host leads to. Saying that it is global memory makes each access faster.
template <class T>
__device__ inline T* uploaded(const volatile void* pointer) {
  const size_t address = reinterpret_cast<size_t>(pointer) << @tag >> @tag;
#ifdef __CUDA_ARCH__
  return static_cast<T*>(__cvta_global_to_generic(address));
#else
  return reinterpret_cast<T*>(address);
#endif
}
)";

constexpr const char* kGraph =
    R"(// One of the host's objects, which nothing writes. CUDA's compiler makes loads read-only if their pointer comes
// from a kernel's __restrict__ parameter. `graph` cancels out, so it may be any address but null.
template <class T>
__device__ inline T* uploaded(const volatile void* pointer, [[maybe_unused]] ObjectGraph graph) {
  const size_t address = reinterpret_cast<size_t>(pointer) << @tag >> @tag;
#ifdef __CUDA_ARCH__
  return reinterpret_cast<T*>(const_cast<char*>(graph) + (address - reinterpret_cast<size_t>(graph)));
#else
  return reinterpret_cast<T*>(address);
#endif
}
)";

constexpr const char* kUntagged = R"(template <class Class>
__device__ inline Class* untagged(const volatile void* pointer) {
  return reinterpret_cast<Class*>(reinterpret_cast<size_t>(pointer) << @tag >> @tag);
}
)";

constexpr const char* kTagged = R"(template <class Set, class Tag>
__device__ inline Set* tagged(const volatile void* object, Tag tag) {
  return object ? reinterpret_cast<Set*>(reinterpret_cast<size_t>(object) | size_t(tag) << @address) : nullptr;
}
)";

std::string withTagBits(const char* text) {
  const auto fill = [](llvm::StringRef whole, llvm::StringRef mark, unsigned number) {
    return llvm::join(llvm::SmallVector<llvm::StringRef>(llvm::split(whole, mark)), std::to_string(number));
  };
  return fill(fill(text, "@address", glue::kTagShift), "@tag", 64 - glue::kTagShift);
}

}  // namespace

std::vector<std::string> printForTypes(const Inventory& inventory, const PreambleNeeds& needs,
                                       const std::vector<std::string>& includes) {
  std::vector<std::string> top;
  if (needs.placementNew) top.emplace_back(kPlacementNew);
  if (needs.words.contains("printf") || needs.words.contains(std::string(kPrintf)))
    top.emplace_back(kCudasPrintf);
  std::string included;
  for (const std::string& header : includes) included += "#include " + headerName(header) + "\n";
  if (!included.empty()) top.push_back(included);
  if (std::ranges::any_of(inventory.records, &Record::isView)) top.emplace_back(kSpan);
  if (std::ranges::count(inventory.records, RecordKind::Column, &Record::kind) != 0)
    top.emplace_back(kColumn);
  if (inventory.usesUnknown) top.emplace_back(kNothing);
  if (needs.overload) top.emplace_back(kOverload);
  if (needs.graph) top.emplace_back(kObjectGraph);
  return top;
}

std::vector<std::string> printHelpers(PreambleNeeds& needs, bool withLate) {
  std::vector<std::string> top = defineHelpers(needs.words, withLate, needs.narrowIndex);
  if (needs.asLvalue) top.emplace_back(kAsLvalue);
  if (needs.tagOf) top.push_back(withTagBits(kTagOf));
  if (needs.uploaded) top.push_back(withTagBits(kUploaded));
  if (needs.graph) top.push_back(withTagBits(kGraph));
  if (needs.untagged) top.push_back(withTagBits(kUntagged));
  if (needs.tagged) top.push_back(withTagBits(kTagged));
  if (needs.words.contains(std::string(kDynamicShared)))
    top.push_back("extern __shared__ __align__(16) unsigned char " + std::string(kDynamicShared) + "[];\n");
  return top;
}

}  // namespace inlay
