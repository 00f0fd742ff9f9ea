// The functions are defined through cuda.h, so their symbols and signatures are the real driver's.
#include "stand_in_driver.hpp"

#include <elf.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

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

struct CUstream_st : std::enable_shared_from_this<CUstream_st> {
  bool followsDefault = false;
  std::deque<std::function<void()>> work;
  std::size_t begun = 0;

  /// What runs all that the stream has been given so far.
  std::function<void()> presentEnd() {
    return [self = shared_from_this(), end = begun + work.size()] {
      while (self->begun < end) {
        const std::function<void()> next = std::move(self->work.front());
        self->work.pop_front();
        ++self->begun;
        next();
      }
    };
  }
};

struct CUevent_st {
  std::function<void()> reach = [] {};
  std::shared_ptr<bool> isReached = std::make_shared<bool>(true);
};

namespace inlay::test {
namespace {

struct Gpu {
  std::mutex mutex;
  bool initialised = false;
  CUctx_st context;
  std::map<CUdeviceptr, std::size_t> memory;
  std::map<CUmodule, std::unique_ptr<CUmod_st>> modules;
  std::map<void*, std::size_t> mapped;
  std::map<CUstream, std::shared_ptr<CUstream_st>> streams = {{nullptr, std::make_shared<CUstream_st>()}};
  std::map<CUevent, std::unique_ptr<CUevent_st>> events;
} gpu;

thread_local std::vector<CUcontext> contextStack;
thread_local bool isInCall = false;

struct Violation {
  const char* what;
};

void require(bool condition, const char* what) {
  if (!condition) throw Violation{what};
}

struct InCall {
  InCall() { isInCall = true; }
  ~InCall() { isInCall = false; }
};

enum class Needs { Nothing, Init, Context };

/// One driver call. A call that cleans up does its work even when it is made to fail.
template <class Body>
CUresult call(const char* name, Needs needs, const Body& body, bool cleansUp = false) {
  const std::scoped_lock lock(gpu.mutex);
  const InCall inCall;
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

CUdeviceptr allocate(std::size_t size, int filling) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(memory != MAP_FAILED, "the size is 0 or too large");
  std::memset(memory, filling, size);
  mprotect(memory, size, PROT_NONE);
  return gpu.memory.emplace(reinterpret_cast<CUdeviceptr>(memory), size).first->first;
}

std::size_t release(CUdeviceptr address) {
  require(gpu.memory.contains(address), "not an allocation");
  const std::size_t size = gpu.memory.extract(address).mapped();
  munmap(hostView(address), size);
  return size;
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
      module.variables[name] = {static_cast<std::byte*>(hostView(allocate(symbol.st_size, 0))),
                                symbol.st_size};
    }
  }
}

CUmod_st& loaded(CUmodule module) {
  require(gpu.modules.contains(module), "not a loaded module");
  return *module;
}

CUstream_st& live(CUstream stream) {
  require(gpu.streams.contains(stream), "not a stream");
  return *gpu.streams[stream];
}

CUevent_st& live(CUevent event) {
  require(gpu.events.contains(event), "not an event");
  return *event;
}

/// The default stream and those that follow it wait for each other.
void enqueue(CUstream handle, std::function<void()> work) {
  CUstream_st& stream = live(handle);
  for (const auto& [otherHandle, other] : gpu.streams) {
    const bool waits =
        handle == nullptr ? other->followsDefault : stream.followsDefault && otherHandle == nullptr;
    if (waits && !other->work.empty()) stream.work.push_back(other->presentEnd());
  }
  stream.work.push_back(std::move(work));
}

void synchronise(CUstream stream) {
  enqueue(stream, [] {});
  live(stream).presentEnd()();
}

void synchroniseAll() {
  for (const auto& [handle, stream] : gpu.streams) stream->presentEnd()();
}

void enqueueCopy(CUstream stream, void* target, const void* source, std::size_t size) {
  enqueue(stream, [=] {
    const Access access;
    std::memcpy(target, source, size);
  });
}

/// What INLAY_FAIL does.
void fail(CUmod_st& module, int site) {
  std::memcpy(module.variables.at("inlay_failure").data(), &site, sizeof(site));
  void* alarm = *reinterpret_cast<void**>(module.variables.at("inlay_alarm").data());
  require(gpu.mapped.contains(alarm), "the kernel failed, but inlay_alarm is not mapped memory");
  *static_cast<int*>(alarm) = 1;
}

}  // namespace

StandInDriver& standInDriver() {
  static StandInDriver driver;
  return driver;
}

std::size_t pushedContexts() { return contextStack.size(); }

bool isDeviceBusy() {
  const std::scoped_lock lock(gpu.mutex);
  return std::ranges::any_of(gpu.streams, [](const auto& stream) { return !stream.second->work.empty(); });
}

std::size_t liveEvents() {
  const std::scoped_lock lock(gpu.mutex);
  return gpu.events.size();
}

bool isInStandInDriver() { return isInCall; }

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
  return call(__func__, Needs::Init, [&] { *value = standInDriver().attributes[attribute]; });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice) {
  return call(__func__, Needs::Init, [&] { *bytes = StandInDriver::kMemoryBytes; });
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

CUresult cuCtxGetCurrent(CUcontext* context) {
  return call(__func__, Needs::Init,
              [&] { *context = contextStack.empty() ? nullptr : contextStack.back(); });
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
    require(value * StandInDriver::kResidentThreads <= standInDriver().freeBytes,
            "there is no room for the stacks");
    standInDriver().stackBytes = std::min(value, standInDriver().clampedStackBytes);
  });
}

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  return call(__func__, Needs::Context, [&] {
    const StandInDriver& driver = standInDriver();
    *free =
        driver.freeBytes - std::min(driver.freeBytes, driver.stackBytes * StandInDriver::kResidentThreads);
    *total = StandInDriver::kMemoryBytes;
  });
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
  bool fits = true;
  const CUresult result = call(__func__, Needs::Context, [&] {
    fits = size <= standInDriver().freeBytes;
    if (!fits) return;
    *address = allocate(size, 0xcd);
    standInDriver().freeBytes -= size;
    ++standInDriver().allocations;
  });
  return fits ? result : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemFree(CUdeviceptr address) {
  const auto free = [&] {
    synchroniseAll();
    standInDriver().freeBytes += release(address);
    --standInDriver().allocations;
  };
  return call(__func__, Needs::Context, free, true);
}

CUresult cuMemHostAlloc(void** address, size_t size, unsigned flags) {
  return call(__func__, Needs::Context, [&] {
    require(flags == CU_MEMHOSTALLOC_DEVICEMAP, "unexpected flags");
    *address = std::memset(::operator new(size, std::align_val_t{256}), 0xcd, size);
    gpu.mapped[*address] = size;
    if (size == sizeof(int)) ++standInDriver().alarms;
    ++standInDriver().allocations;
  });
}

CUresult cuMemFreeHost(void* address) {
  const auto free = [&] {
    synchroniseAll();
    require(gpu.mapped.contains(address), "not mapped memory");
    if (gpu.mapped.extract(address).mapped() == sizeof(int)) --standInDriver().alarms;
    ::operator delete(address, std::align_val_t{256});
    --standInDriver().allocations;
  };
  return call(__func__, Needs::Context, free, true);
}

CUresult cuMemsetD8Async(CUdeviceptr target, unsigned char value, size_t size, CUstream stream) {
  return call(__func__, Needs::Context, [&] {
    enqueue(stream, [=, view = within(target, size)] {
      const Access access;
      std::memset(view, value, size);
    });
  });
}

// It is done with the source when it returns, but not with the target.
CUresult cuMemcpyHtoD(CUdeviceptr target, const void* source, size_t size) {
  return call(__func__, Needs::Context, [&] {
    standInDriver().uploadedBytes += size;
    enqueue(nullptr,
            [view = within(target, size), bytes = std::string(static_cast<const char*>(source), size)] {
              const Access access;
              std::ranges::copy(bytes, static_cast<char*>(view));
            });
  });
}

CUresult cuMemcpyDtoH(void* target, CUdeviceptr source, size_t size) {
  return call(__func__, Needs::Context, [&] {
    enqueueCopy(nullptr, target, within(source, size), size);
    synchronise(nullptr);
  });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr target, const void* source, size_t size, CUstream stream) {
  return call(__func__, Needs::Context, [&] {
    standInDriver().uploadedBytes += size;
    enqueueCopy(stream, within(target, size), source, size);
  });
}

CUresult cuMemcpyDtoHAsync(void* target, CUdeviceptr source, size_t size, CUstream stream) {
  return call(__func__, Needs::Context, [&] { enqueueCopy(stream, target, within(source, size), size); });
}

CUresult cuModuleLoadData(CUmodule* handle, const void* image) {
  return call(__func__, Needs::Context, [&] {
    auto module = std::make_unique<CUmod_st>();
    static std::size_t loads = 0;
    module->number = ++loads;
    load(*module, static_cast<const char*>(image));
    *handle = module.get();
    gpu.modules[*handle] = std::move(module);
    ++standInDriver().modules;
  });
}

CUresult cuModuleUnload(CUmodule module) {
  const auto unload = [&] {
    synchroniseAll();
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
    const bool isLocalSize = attribute == CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES;
    require(isLocalSize || attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, "an unexpected attribute");
    *value = isLocalSize ? standInDriver().localBytes : StandInDriver::kMaxThreads;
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
  if (const StandInDriver& driver = standInDriver();
      driver.localBytes != 0 && driver.localBytes * StandInDriver::kResidentThreads > driver.freeBytes)
    return CUDA_ERROR_OUT_OF_MEMORY;
  return call(__func__, Needs::Context, [&] {
    const auto upTo = [](unsigned value, unsigned limit) { return value >= 1 && value <= limit; };
    require(upTo(blocks, 0x7FFFFFFF) && upTo(blocksY, 65535) && upTo(blocksZ, 65535), "a wrong grid");
    require(upTo(threadsZ, 64) && upTo(threads * threadsY * threadsZ, StandInDriver::kMaxThreads),
            "a wrong block");
    require(extra == nullptr, "an unexpected extra");
    StandInDriver& driver = standInDriver();
    driver.lastLaunch = {
        function->symbol, {blocks, blocksY, blocksZ}, {threads, threadsY, threadsZ}, sharedBytes};
    CUmod_st& module = loaded(function->module);
    enqueue(stream,
            [&module, symbol = function->symbol, play = driver.play(module, driver.lastLaunch, parameters)] {
              const Access access;
              standInDriver().played.push_back(symbol);
              if (const int site = play()) fail(module, site);
            });
  });
}

CUresult cuStreamCreate(CUstream* handle, unsigned flags) {
  return call(__func__, Needs::Context, [&] {
    const auto stream = std::make_shared<CUstream_st>();
    stream->followsDefault = flags != CU_STREAM_NON_BLOCKING;
    *handle = stream.get();
    gpu.streams[*handle] = stream;
    ++standInDriver().allocations;
  });
}

CUresult cuStreamDestroy(CUstream stream) {
  const auto destroy = [&] {
    require(stream != nullptr, "the default stream");
    synchronise(stream);
    gpu.streams.erase(stream);
    --standInDriver().allocations;
  };
  return call(__func__, Needs::Context, destroy, true);
}

CUresult cuStreamSynchronize(CUstream stream) {
  return call(__func__, Needs::Context, [&] { synchronise(stream); });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned) {
  return call(__func__, Needs::Context, [&] {
    live(stream);
    if (!*live(event).isReached) enqueue(stream, event->reach);
  });
}

CUresult cuEventCreate(CUevent* handle, unsigned) {
  return call(__func__, Needs::Context, [&] {
    auto event = std::make_unique<CUevent_st>();
    *handle = event.get();
    gpu.events[*handle] = std::move(event);
  });
}

CUresult cuEventDestroy(CUevent event) {
  const auto destroy = [&] { require(gpu.events.erase(event) != 0, "not an event"); };
  return call(__func__, Needs::Context, destroy, true);
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return call(__func__, Needs::Context, [&] {
    live(event).isReached = std::make_shared<bool>(false);
    enqueue(stream, [isReached = event->isReached] { *isReached = true; });
    event->reach = live(stream).presentEnd();
  });
}

CUresult cuEventQuery(CUevent event) {
  bool isReached = true;
  const CUresult result = call(__func__, Needs::Context, [&] { isReached = *live(event).isReached; });
  return isReached ? result : CUDA_ERROR_NOT_READY;
}

CUresult cuEventSynchronize(CUevent event) {
  return call(__func__, Needs::Context, [&] { live(event).reach(); });
}
// NOLINTEND(readability-*-naming,readability-*-parameter-name,performance-no-int-to-ptr)
