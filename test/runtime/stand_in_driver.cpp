// The functions are defined through cuda.h, so their symbols and signatures are the real driver's.
#include "stand_in_driver.hpp"

#include <elf.h>
#include <sys/mman.h>

#include <cstdio>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <set>

// cuda.h decides the names and types.
// NOLINTBEGIN(readability-*-naming,readability-*-parameter-name,performance-no-int-to-ptr)
struct CUctx_st {};

struct CUfunc_st {
  std::string symbol;
  CUmodule module;
};

struct CUmod_st {
  std::set<std::string> symbols;
  std::map<std::string, CUfunc_st> functions;
  CUdeviceptr failure = 0;
};

namespace inlay::test {
namespace {

struct Gpu {
  std::mutex mutex;
  bool initialised = false;
  CUctx_st context;
  std::map<CUdeviceptr, std::size_t> memory;
  std::map<CUmodule, std::unique_ptr<CUmod_st>> modules;
} gpu;

thread_local std::vector<CUcontext> contextStack;

struct Violation {
  const char* what;
};

void require(bool condition, const char* what) {
  if (!condition) throw Violation{what};
}

enum class Needs { Nothing, Init, Context };

/// One driver call. A call that cleans up does its work even when it is made to fail.
template <class Body>
CUresult call(const char* name, Needs needs, const Body& body, bool cleansUp = false) {
  const std::scoped_lock lock(gpu.mutex);
  StandInDriver& driver = standInDriver();
  const bool fails = driver.calls.size() == driver.failingCall;
  driver.calls.emplace_back(name);
  try {
    require(needs == Needs::Nothing || gpu.initialised, "called before cuInit");
    require(needs != Needs::Context || !contextStack.empty(), "no context is current");
    if (!fails || cleansUp) body();
  } catch (const Violation& violation) {
    driver.violations.push_back(std::string(name) + ": " + violation.what);
    return CUDA_ERROR_INVALID_VALUE;
  }
  return fails ? driver.failure : CUDA_SUCCESS;
}

void* hostView(CUdeviceptr address) { return reinterpret_cast<void*>(address); }

/// Device memory faults when the host reads it, except while one of these exists.
struct Access {
  Access() { protect(PROT_READ | PROT_WRITE); }
  ~Access() { protect(PROT_NONE); }
  static void protect(int rights) {
    for (const auto& [address, size] : gpu.memory) mprotect(hostView(address), size, rights);
  }
};

CUdeviceptr allocate(std::size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(memory != MAP_FAILED, "the size is 0 or too large");
  std::memset(memory, 0xcd, size);
  mprotect(memory, size, PROT_NONE);
  return gpu.memory.emplace(reinterpret_cast<CUdeviceptr>(memory), size).first->first;
}

void release(CUdeviceptr address) {
  require(gpu.memory.contains(address), "not an allocation");
  munmap(hostView(address), gpu.memory.extract(address).mapped());
}

void* within(CUdeviceptr address, std::size_t size) {
  auto allocation = gpu.memory.upper_bound(address);
  require(allocation != gpu.memory.begin(), "not device memory");
  --allocation;
  require(address + size <= allocation->first + allocation->second, "beyond the allocation");
  return hostView(address);
}

std::set<std::string> symbolsOf(const char* cubin) {
  const auto* file = reinterpret_cast<const Elf64_Ehdr*>(cubin);
  require(std::memcmp(cubin, ELFMAG, SELFMAG) == 0 && file->e_machine == EM_CUDA, "not a CUBIN");
  const auto* sections = reinterpret_cast<const Elf64_Shdr*>(cubin + file->e_shoff);
  std::set<std::string> names;
  for (std::size_t i = 0; i < file->e_shnum; ++i) {
    if (sections[i].sh_type != SHT_SYMTAB) continue;
    const auto* symbols = reinterpret_cast<const Elf64_Sym*>(cubin + sections[i].sh_offset);
    const char* strings = cubin + sections[sections[i].sh_link].sh_offset;
    for (std::size_t j = 0; j < sections[i].sh_size / sizeof(Elf64_Sym); ++j)
      names.insert(strings + symbols[j].st_name);
  }
  return names;
}

CUmod_st& loaded(CUmodule module) {
  require(gpu.modules.contains(module), "not a loaded module");
  return *module;
}

}  // namespace

StandInDriver& standInDriver() {
  static StandInDriver driver;
  return driver;
}

std::size_t pushedContexts() { return contextStack.size(); }

}  // namespace inlay::test

using namespace inlay::test;

CUresult cuGetErrorName(CUresult error, const char** name) {
  *name = error == CUDA_ERROR_UNKNOWN ? "CUDA_ERROR_UNKNOWN" : nullptr;
  return *name != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  *text = error == CUDA_ERROR_UNKNOWN ? "unknown error" : nullptr;
  return *text != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuInit(unsigned flags) {
  return call(__func__, Needs::Nothing, [&] {
    require(flags == 0, "flags must be 0");
    gpu.initialised = true;
  });
}

CUresult cuDeviceGetCount(int* count) {
  return call(__func__, Needs::Init, [&] { *count = standInDriver().gpuCount; });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return call(__func__, Needs::Init, [&] {
    require(ordinal >= 0 && ordinal < standInDriver().gpuCount, "no such GPU");
    *device = 100 + ordinal;
  });
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return call(__func__, Needs::Init, [&] { std::snprintf(name, length, "Stand-in %d", device); });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  return call(__func__, Needs::Init,
              [&] { *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : 0; });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice) {
  return call(__func__, Needs::Init, [&] {
    *context = &gpu.context;
    ++standInDriver().retainedContexts;
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice) {
  return call(
      __func__, Needs::Init, [] { require(standInDriver().retainedContexts-- > 0, "not retained"); }, true);
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return call(__func__, Needs::Init, [&] {
    require(context == &gpu.context && standInDriver().retainedContexts > 0, "not a retained context");
    contextStack.push_back(context);
  });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  const auto pop = [&] {
    *context = contextStack.back();
    contextStack.pop_back();
  };
  return call(__func__, Needs::Context, pop, true);
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
  return call(__func__, Needs::Context, [&] {
    *address = allocate(size);
    ++standInDriver().allocations;
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  const auto free = [&] {
    release(address);
    --standInDriver().allocations;
  };
  return call(__func__, Needs::Context, free, true);
}

CUresult cuMemsetD8(CUdeviceptr target, unsigned char value, size_t size) {
  return call(__func__, Needs::Context, [&] {
    const Access access;
    std::memset(within(target, size), value, size);
  });
}

CUresult cuMemcpyHtoD(CUdeviceptr target, const void* source, size_t size) {
  return call(__func__, Needs::Context, [&] {
    const Access access;
    std::memcpy(within(target, size), source, size);
  });
}

CUresult cuMemcpyDtoH(void* target, CUdeviceptr source, size_t size) {
  return call(__func__, Needs::Context, [&] {
    const Access access;
    std::memcpy(target, within(source, size), size);
  });
}

CUresult cuModuleLoadData(CUmodule* handle, const void* image) {
  return call(__func__, Needs::Context, [&] {
    auto module = std::make_unique<CUmod_st>();
    module->symbols = symbolsOf(static_cast<const char*>(image));
    module->failure = allocate(sizeof(int));
    *handle = module.get();
    gpu.modules[*handle] = std::move(module);
    ++standInDriver().modules;
  });
}

CUresult cuModuleUnload(CUmodule module) {
  const auto unload = [&] {
    release(loaded(module).failure);
    gpu.modules.erase(module);
    --standInDriver().modules;
  };
  return call(__func__, Needs::Context, unload, true);
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return call(__func__, Needs::Context, [&] {
    require(loaded(module).symbols.contains(name), "the CUBIN has no such kernel");
    *function = &(module->functions[name] = {name, module});
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* size, CUmodule module, const char* name) {
  return call(__func__, Needs::Context, [&] {
    require(loaded(module).symbols.contains(name), "the CUBIN has no such variable");
    *address = module->failure;
    if (size != nullptr) *size = sizeof(int);
  });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction) {
  return call(__func__, Needs::Context, [&] {
    require(attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, "an unexpected attribute");
    *value = StandInDriver::kMaxThreads;
  });
}

CUresult cuOccupancyMaxPotentialBlockSize(int* blocks, int* threads, CUfunction, CUoccupancyB2DSize, size_t,
                                          int) {
  return call(__func__, Needs::Context, [&] {
    *blocks = StandInDriver::kOccupancyBlocks;
    *threads = StandInDriver::kOccupancyThreads;
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned blocksY, unsigned blocksZ,
                        unsigned threads, unsigned threadsY, unsigned threadsZ, unsigned sharedBytes,
                        CUstream stream, void** parameters, void** extra) {
  return call(__func__, Needs::Context, [&] {
    require(blocksY == 1 && blocksZ == 1 && threadsY == 1 && threadsZ == 1, "not one-dimensional");
    require(blocks >= 1 && threads >= 1 && threads <= StandInDriver::kMaxThreads, "a wrong geometry");
    require(stream == nullptr && extra == nullptr, "an unexpected stream or extra");
    StandInDriver& driver = standInDriver();
    driver.lastLaunch = {function->symbol, blocks, threads, sharedBytes};
    const Access access;
    if (const int site = driver.play(driver.lastLaunch, parameters)) {
      std::memcpy(hostView(loaded(function->module).failure), &site, sizeof(site));
    }
  });
}

CUresult cuStreamSynchronize(CUstream stream) {
  return call(__func__, Needs::Context, [&] { require(stream == nullptr, "an unexpected stream"); });
}
// NOLINTEND(readability-*-naming,readability-*-parameter-name,performance-no-int-to-ptr)
