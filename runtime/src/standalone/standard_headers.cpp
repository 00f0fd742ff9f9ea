#include "standalone/standard_headers.hpp"

#include <algorithm>
#include <array>

namespace inlay::runtime::standalone {
namespace {

// What a kernel needs of these, both devices have built in.
constexpr std::array kBuiltIn = {
    "cuda.h",  "cuda_runtime.h", "cuda_runtime_api.h", "device_launch_parameters.h",
    "cassert", "assert.h",       "vector_types.h"};

// The toolkit has versions of these for NVRTC.
constexpr std::array kInToolkit = {"climits", "cmath", "cstddef", "cstdint", "limits", "type_traits"};

constexpr const char* kMathConstants = R"(#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
)";

constexpr const char* kFloatLimits = R"(#define FLT_EPSILON 0x1p-23F
#define FLT_MAX 0x1.fffffep127F
#define FLT_MIN 0x1p-126F
#define DBL_EPSILON 0x1p-52
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
)";

std::optional<std::string> forNvrtc(const std::string& name) {
  if (name == "cfloat") return kFloatLimits;
  if (name == "cstdio") return "namespace std { using ::printf; }\n";
  if (name == "cstdlib") return "namespace std { using ::abs; using ::free; using ::malloc; }\n";
  if (name == "cstring") return "namespace std { using ::memcpy; using ::memset; }\n";
  if (std::ranges::count(kInToolkit, name) == 0) return std::nullopt;
  return "#include <cuda/std/" + name + ">\nnamespace std { using namespace cuda::std; }\n" +
         (name == "cmath" ? kMathConstants : "");
}

}  // namespace

std::optional<std::string> standardHeader(const std::string& name) {
  if (std::ranges::count(kBuiltIn, name) != 0) return "";
  const std::optional<std::string> text =
      forNvrtc(name.ends_with(".h") ? 'c' + name.substr(0, name.size() - 2) : name);
  if (!text) return std::nullopt;
  return "#ifdef INLAY_CPU_DEVICE\n#include_next <" + name + ">\n#else\n" + *text + "#endif\n";
}

}  // namespace inlay::runtime::standalone
