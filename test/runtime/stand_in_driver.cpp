// The functions are defined through cuda.h, so their symbols and signatures are the real driver's.
#include "stand_in_driver.hpp"

#include <elf.h>
#include <sys/mman.h>

#include <algorithm>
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

struct CUmod_st : inlay::test::DriverModule {
  std::set<std::string> kernels;
  std::map<std::string, CUfunc_st> functions;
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

void load(CUmod_st& module, const char* cubin) {
  const auto* file = reinterpret_cast<const Elf64_Ehdr*>(cubin);
  require(std::memcmp(cubin, ELFMAG, SELFMAG) == 0 && file->e_machine == EM_CUDA, "not a CUBIN");
  module.cubin.assign(cubin, file->e_shoff);  // all but the tables at the end
  const auto* sections = reinterpret_cast<const Elf64_Shdr*>(cubin + file->e_shoff);
  for (const Elf64_Shdr& section : std::span(sections, file->e_shnum)) {
    if (section.sh_type != SHT_SYMTAB) continue;
    const auto* symbols = reinterpret_cast<const Elf64_Sym*>(cubin + section.sh_offset);
    for (const Elf64_Sym& symbol : std::span(symbols, section.sh_size / sizeof(Elf64_Sym))) {
      const char* name = cubin + sections[section.sh_link].sh_offset + symbol.st_name;
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC) module.kernels.insert(name);
      if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_size == 0) continue;
      module.variables[name] = {static_cast<std::byte*>(hostView(allocate(symbol.st_size))), symbol.st_size};
    }
  }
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

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
  return call(__func__, Needs::Context, [&] {
    require(limit == CU_LIMIT_STACK_SIZE, "an unexpected limit");
    *value = standInDriver().stackBytes;
  });
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  if (value > StandInDriver::kMaxStackBytes) return CUDA_ERROR_OUT_OF_MEMORY;
  return call(__func__, Needs::Context, [&] {
    require(limit == CU_LIMIT_STACK_SIZE, "an unexpected limit");
    require(value >= standInDriver().stackBytes, "it lowers the limit under other kernels");
    standInDriver().stackBytes = value;
  });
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
    load(*module, static_cast<const char*>(image));
    *handle = module.get();
    gpu.modules[*handle] = std::move(module);
    ++standInDriver().modules;
  });
}

CUresult cuModuleUnload(CUmodule module) {
  const auto unload = [&] {
    for (const auto& [name, bytes] : loaded(module).variables)
      release(reinterpret_cast<CUdeviceptr>(bytes.data()));
    gpu.modules.erase(module);
    --standInDriver().modules;
  };
  return call(__func__, Needs::Context, unload, true);
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return call(__func__, Needs::Context, [&] {
    require(loaded(module).kernels.contains(name), "the CUBIN has no such kernel");
    *function = &(module->functions[name] = {name, module});
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* size, CUmodule module, const char* name) {
  return call(__func__, Needs::Context, [&] {
    require(loaded(module).variables.contains(name), "the CUBIN has no such variable");
    *address = reinterpret_cast<CUdeviceptr>(module->variables[name].data());
    if (size != nullptr) *size = module->variables[name].size();
  });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction) {
  return call(__func__, Needs::Context, [&] {
    require(attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, "an unexpected attribute");
    *value = StandInDriver::kMaxThreads;
  });
}

CUresult cuOccupancyMaxPotentialBlockSize(int* blocks, int* threads, CUfunction, CUoccupancyB2DSize, size_t,
                                          int limit) {
  return call(__func__, Needs::Context, [&] {
    *blocks = StandInDriver::kOccupancyBlocks;
    *threads =
        limit != 0 ? std::min(limit, StandInDriver::kOccupancyThreads) : StandInDriver::kOccupancyThreads;
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned blocksY, unsigned blocksZ,
                        unsigned threads, unsigned threadsY, unsigned threadsZ, unsigned sharedBytes,
                        CUstream stream, void** parameters, void** extra) {
  return call(__func__, Needs::Context, [&] {
    const auto upTo = [](unsigned value, unsigned limit) { return value >= 1 && value <= limit; };
    require(upTo(blocks, 0x7FFFFFFF) && upTo(blocksY, 65535) && upTo(blocksZ, 65535), "a wrong grid");
    require(upTo(threadsZ, 64) && upTo(threads * threadsY * threadsZ, StandInDriver::kMaxThreads),
            "a wrong block");
    require(stream == nullptr && extra == nullptr, "an unexpected stream or extra");
    StandInDriver& driver = standInDriver();
    driver.lastLaunch = {
        function->symbol, {blocks, blocksY, blocksZ}, {threads, threadsY, threadsZ}, sharedBytes};
    const Access access;
    CUmod_st& module = loaded(function->module);
    if (const int site = driver.play(module, driver.lastLaunch, parameters)) {
      require(module.variables.contains("inlay_failure"), "the kernel failed, but has no inlay_failure");
      std::memcpy(module.variables["inlay_failure"].data(), &site, sizeof(site));
    }
  });
}

CUresult cuStreamSynchronize(CUstream stream) {
  return call(__func__, Needs::Context, [&] { require(stream == nullptr, "an unexpected stream"); });
}
// NOLINTEND(readability-*-naming,readability-*-parameter-name,performance-no-int-to-ptr)
