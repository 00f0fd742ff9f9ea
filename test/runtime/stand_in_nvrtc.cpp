// The functions are defined through nvrtc.h, so their signatures are the real ones.
#include "stand_in_nvrtc.hpp"

#include <nvrtc.h>

#include <algorithm>

namespace inlay::test {
namespace {

constexpr std::string_view kOutput = StandInNvrtc::kOutput;

template <class Body>
nvrtcResult call(const char* name, const Body& body) {
  StandInNvrtc& nvrtc = standInNvrtc();
  nvrtc.calls.emplace_back(name);
  if (nvrtc.calls.size() - 1 == nvrtc.failingCall) return NVRTC_ERROR_OUT_OF_MEMORY;
  body();
  return NVRTC_SUCCESS;
}

nvrtcResult giveSize(const char* name, size_t* size, std::size_t zeros) {
  return call(name, [&] { *size = kOutput.size() + zeros; });
}

nvrtcResult giveOutput(const char* name, char* room, std::size_t zeros) {
  return call(name, [&] { std::fill_n(std::ranges::copy(kOutput, room).out, zeros, '\0'); });
}

}  // namespace

StandInNvrtc& standInNvrtc() {
  static StandInNvrtc nvrtc;
  return nvrtc;
}

}  // namespace inlay::test

using namespace inlay::test;

// NOLINTBEGIN(readability-*-parameter-name)
const char* nvrtcGetErrorString(nvrtcResult result) {
  return result == NVRTC_ERROR_OUT_OF_MEMORY ? "NVRTC_ERROR_OUT_OF_MEMORY" : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  return call(__func__, [&] { *major = *minor = 0; });
}

nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  return call(__func__, [&] { *count = 1; });
}

nvrtcResult nvrtcGetSupportedArchs(int* architectures) {
  return call(__func__, [&] { *architectures = 90; });
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char*, const char*, int, const char* const*,
                               const char* const*) {
  return call(__func__, [&] {
    *program = reinterpret_cast<nvrtcProgram>(&standInNvrtc());
    ++standInNvrtc().programs;
  });
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  if (*program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  --standInNvrtc().programs;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram, const char*) {
  return call(__func__, [] {});
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram, int, const char* const*) {
  return call(__func__, [] {});
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram, const char*, const char** name) {
  return call(__func__, [&] { *name = std::data(kOutput); });
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram, size_t* size) { return giveSize(__func__, size, 1); }
nvrtcResult nvrtcGetProgramLog(nvrtcProgram, char* log) { return giveOutput(__func__, log, 1); }
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram, size_t* size) { return giveSize(__func__, size, 0); }
nvrtcResult nvrtcGetCUBIN(nvrtcProgram, char* cubin) { return giveOutput(__func__, cubin, 0); }
nvrtcResult nvrtcGetPTXSize(nvrtcProgram, size_t* size) { return giveSize(__func__, size, 1); }
nvrtcResult nvrtcGetPTX(nvrtcProgram, char* ptx) { return giveOutput(__func__, ptx, 1); }
// NOLINTEND(readability-*-parameter-name)
