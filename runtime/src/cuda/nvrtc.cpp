#include "cuda/nvrtc.hpp"

#include <nvrtc.h>

#include <memory>
#include <utility>

#include "compile/source_tree.hpp"
#include "device.hpp"
#include "system.hpp"

namespace inlay::runtime::cuda {
namespace {

namespace fs = std::filesystem;

// These need a SharedLibrary named `library_` in scope.
#define INLAY_NVRTC(name) library_.function<decltype(&::name)>(#name)
#define INLAY_NVRTC_CALL(name, ...) check(library_, #name, INLAY_NVRTC(name)(__VA_ARGS__))

void check(const SharedLibrary& library_, const char* call, nvrtcResult result) {
  if (result == NVRTC_SUCCESS) return;
  throw Error(std::string(call) + " failed: " + INLAY_NVRTC(nvrtcGetErrorString)(result));
}

fs::path findNvrtc() {
  try {
    return findLibrary(INLAY_NVRTC_LIBRARY);
  } catch (const Error& error) {
    throw Error(
        std::string(
            "the CUDA device needs NVRTC; add the CUDA Toolkit's libraries to LD_LIBRARY_PATH, or set "
            "INLAY_DEVICE=cpu: ") +
        error.what());
  }
}

const fs::path& nvrtcFile() {
  // Never destroyed: static destructors may still launch.
  static const auto* const file = new fs::path(findNvrtc());
  return *file;
}

}  // namespace

Nvrtc::Nvrtc() : library_(nvrtcFile()) {
  int major = 0;
  int minor = 0;
  INLAY_NVRTC_CALL(nvrtcVersion, &major, &minor);
  const std::string version = std::to_string(major) + "." + std::to_string(minor);
  hasOwnCache_ = std::pair(major, minor) >= std::pair(12, 9);

  // NVRTC opens this by name and ignores our run path, but finds it if it is loaded already.
  const fs::path builtins = library_.path().replace_filename("libnvrtc-builtins.so." + version);
  if (std::error_code ignored; fs::exists(builtins, ignored)) builtins_.emplace(builtins);
}

const Nvrtc& Nvrtc::get() {
  // Never destroyed: static destructors may still launch.
  static const Nvrtc* const instance = new Nvrtc;
  return *instance;
}

std::string Nvrtc::identity() { return fileIdentity(nvrtcFile()); }

std::vector<std::string> Nvrtc::optionsFor(int architecture) {
  std::vector<std::string> options = {"--gpu-architecture=sm_" + std::to_string(architecture), "--std=c++17",
                                      "--device-int128"};
  // The headers beside the library suit it best. A distribution's packages keep them where the build found
  // them.
  for (const fs::path& headers : {nvrtcFile().parent_path() / "../include", fs::path(INLAY_CUDA_HEADERS)}) {
    options.push_back("-I" + headers.string());
    options.push_back("-I" + (headers / "cccl").string());
  }
  return options;
}

std::vector<int> Nvrtc::architectures() const {
  int count = 0;
  INLAY_NVRTC_CALL(nvrtcGetNumSupportedArchs, &count);
  std::vector<int> known(count);
  INLAY_NVRTC_CALL(nvrtcGetSupportedArchs, known.data());
  return known;
}

// Each toolkit knows a range of GPUs, and the architecture is the option that falls outside it.
std::string Nvrtc::describeArchitectures() const {
  std::string text = "note: " + nvrtcFile().string() + " compiles for";
  for (const int architecture : architectures()) text += " sm_" + std::to_string(architecture);
  return text + "; another GPU needs another version of the CUDA Toolkit\n";
}

Nvrtc::Output Nvrtc::compile(const glue::Module& module, std::span<const std::string> options) const {
  const SourceTree sources(module);
  std::vector<const char*> words;
  for (const std::string& option : sources.includeOptions()) words.push_back(option.c_str());
  for (const std::string& option : options) words.push_back(option.c_str());
  // That cache would start the driver only to keep a second copy of what ours holds.
  if (hasOwnCache_) words.push_back("--no-cache");

  nvrtcProgram program = nullptr;
  const auto destroy = INLAY_NVRTC(nvrtcDestroyProgram);  // fails only for a null program
  INLAY_NVRTC_CALL(nvrtcCreateProgram, &program, std::string(module.text).c_str(), sources.mainFile().c_str(),
                   0, nullptr, nullptr);
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program, destroy);
  if (module.standaloneKernel != nullptr)
    INLAY_NVRTC_CALL(nvrtcAddNameExpression, program, module.standaloneKernel);
  const nvrtcResult result =
      INLAY_NVRTC(nvrtcCompileProgram)(program, static_cast<int>(words.size()), words.data());

  Output output;
  std::size_t size = 0;
  INLAY_NVRTC_CALL(nvrtcGetProgramLogSize, program, &size);
  std::vector<char> log(size + 1);
  INLAY_NVRTC_CALL(nvrtcGetProgramLog, program, log.data());
  output.log = sources.tidy(log.data());
  if (result != NVRTC_SUCCESS) {
    const std::string message = std::string("NVRTC cannot compile ") + module.name + " (" +
                                INLAY_NVRTC(nvrtcGetErrorString)(result) + "):\n" + output.log;
    // Only this one is the fault of the text.
    if (result == NVRTC_ERROR_COMPILATION) throw CompileError(message);
    throw Error(result == NVRTC_ERROR_INVALID_OPTION ? message + describeArchitectures() : message);
  }

  if (module.standaloneKernel != nullptr) {
    const char* lowered = nullptr;
    INLAY_NVRTC_CALL(nvrtcGetLoweredName, program, module.standaloneKernel, &lowered);
    output.standaloneSymbol = lowered;
  }
  INLAY_NVRTC_CALL(nvrtcGetCUBINSize, program, &size);
  output.cubin.resize(size);
  INLAY_NVRTC_CALL(nvrtcGetCUBIN, program, output.cubin.data());
  INLAY_NVRTC_CALL(nvrtcGetPTXSize, program, &size);
  output.ptx.resize(size);
  INLAY_NVRTC_CALL(nvrtcGetPTX, program, output.ptx.data());
  if (output.ptx.ends_with('\0')) output.ptx.pop_back();  // the size counts it
  return output;
}

}  // namespace inlay::runtime::cuda
