#include "cuda/program.hpp"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "cuda/tiling.hpp"
#include "kernel_table.hpp"

namespace inlay::runtime::cuda {
namespace {

constexpr unsigned kWarpSize = 32;

/// What the kernels of a module share: inlay_failure and constant memory. Their launches take turns.
struct Variables {
  std::mutex mutex;
  Event lastUse;         // by a launch that was not waited for
  bool isInUse = false;  // since `lastUse`
  CUdeviceptr failure = 0;
  bool isClear = true;  // `failure` is known to be 0
  MappedMemory alarm;   // set with `failure`, so that a launch that succeeds need not read that
};

struct Function {
  CUfunction handle;
  unsigned maxThreads;
  Geometry fullOccupancy;
  bool isStandalone;
};

struct CudaKernel final : Launchable {
  CudaKernel(Gpu& gpu, Variables& variables, const StackUses& stackUses, const glue::Kernel& table)
      : gpu(gpu),
        variables(variables),
        stackUses(stackUses),
        table(table),
        usesVariables(table.canFail || !constantsOf(table).empty()) {}

  std::unique_ptr<Session> begin(StreamHandle stream) const override;

  Gpu& gpu;
  Variables& variables;
  const StackUses& stackUses;
  const glue::Kernel& table;
  bool usesVariables;
  std::vector<Function> functions;                             // as Session::start counts them
  std::vector<std::pair<CUdeviceptr, std::size_t>> constants;  // with their sizes
  std::size_t stackBytes = 0;                                  // if it recurses
};

class CudaSession final : public Session {
 public:
  CudaSession(const CudaKernel& kernel, CUstream stream)
      : kernel_(kernel),
        table_(kernel.table),
        variables_(kernel.variables),
        stream_(stream),
        driver_(kernel.gpu.context),
        turn_(variables_.mutex, std::defer_lock) {
    if (kernel.stackBytes != 0) kernel.gpu.localMemory.fitStack(kernel.stackBytes, table_, kernel.stackUses);
    if (kernel.usesVariables) takeTurn();
  }
  CudaSession(const CudaSession&) = delete;
  CudaSession& operator=(const CudaSession&) = delete;

  // Only after an error, which is already on its way to the caller.
  ~CudaSession() override {
    if (mustWait_) static_cast<void>(driver_->streamSynchronize.attempt(stream_));
  }

  void setConstant(std::size_t constant, const void* value) override {
    const auto [address, size] = kernel_.constants[constant];
    call(driver_->memcpyHtoDAsync, address, value, size, stream_);
  }

  void start(std::size_t loop, std::optional<Geometry> geometry, void** parameters) override {
    const Function& function = kernel_.functions[loop];
    const auto counted = std::ranges::find(table_.counted, loop, &glue::CountedLoop::loop);
    const bool isCounted = counted != table_.counted.end();
    if (!geometry && isCounted) geometry = suit(function.fullOccupancy, *counted, parameters);
    if (!geometry && std::ranges::count(table_.inWarps, loop) != 0)
      geometry = inWaves(function.fullOccupancy, 2);
    Geometry size = fit(geometry.value_or(function.fullOccupancy), function);
    if (loop != 0 && !size.keepsOrder) size = inWholeWarps(size, function);
    if (isCounted && counted->isTiled && !size.keepsOrder) size = tile(size, *counted, parameters);
    mustWait_ = true;
    const CUresult result = driver_->launchKernel.attempt(
        function.handle, size.blocks.x, size.blocks.y, size.blocks.z, size.threads.x, size.threads.y,
        size.threads.z, size.sharedBytes, stream_, parameters, nullptr);
    if (result != CUDA_SUCCESS) reportRefusal(function, result);
  }

  void wait() override {
    call(driver_->streamSynchronize, stream_);
    mustWait_ = false;
  }

  void readDue(int* due, const std::byte* frame) override { read(due, onDevice(frame)); }

  int finish() override {
    if (mustWait_) wait();
    if (kernel_.usesVariables) variables_.isInUse = false;
    if (!table_.canFail) return 0;
    if (std::exchange(alarm(), 0) != 0) read(&site_, variables_.failure);
    variables_.isClear = site_ == 0;
    return site_;
  }

  std::unique_ptr<Marker> detach(int* site) override {
    if (table_.canFail) call(driver_->memcpyDtoHAsync, site, variables_.failure, sizeof(int), stream_);
    if (kernel_.usesVariables) {
      if (variables_.lastUse == nullptr) variables_.lastUse = kernel_.gpu.events.take(driver_);
      call(driver_->eventRecord, variables_.lastUse.get(), stream_);
      variables_.isInUse = true;
    }
    std::unique_ptr<Marker> marker = kernel_.gpu.events.mark(driver_, stream_, table_.symbol);
    mustWait_ = false;
    return marker;
  }

 private:
  // The driver reserves a kernel's local memory at its launch. That holds the frames of recursion that has
  // become a loop.
  [[noreturn]] void reportRefusal(const Function& function, CUresult result) const {
    std::string use = kernel_.gpu.localMemory.describeUse(function.handle, result);
    if (!use.empty() && !function.isStandalone)
      use +=
          "; if the kernel recurses, lower 'recursion_limit' in the configuration, and if it allocates, "
          "'heap_per_thread'";
    throw Error("kernel '" + std::string(table_.symbol) +
                "': " + driver_->describe("cuLaunchKernel", result) + use);
  }

  // An alarm that a launch on a stream has left costs the next plain launch one needless read.
  void takeTurn() {
    turn_.lock();
    if (variables_.isInUse) call(driver_->streamWaitEvent, stream_, variables_.lastUse.get(), 0U);
    if (table_.canFail && !std::exchange(variables_.isClear, false))
      call(driver_->memsetD8Async, variables_.failure, static_cast<unsigned char>(0), sizeof(int), stream_);
  }

  // A kernel with many registers allows fewer than 1024 threads. A loop is right for any number.
  Geometry fit(Geometry size, const Function& function) const {
    if (size.threads.count() <= function.maxThreads) return size;
    if (table_.perThread) {
      const std::string wanted = std::to_string(size.threads.count());
      if (function.isStandalone) {
        throw Error("the Grid has " + wanted +
                    " threads per block, but the registers or the __launch_bounds__ of '" + table_.symbol +
                    "' allow " + std::to_string(function.maxThreads));
      }
      throw Error("the Grid has " + wanted + " threads per block, but the registers that '" + table_.symbol +
                  "' uses allow " + std::to_string(function.maxThreads) +
                  "; launch fewer, or mark the entry point INLAY_LAUNCH_BOUNDS(" + wanted + ")");
    }
    size.threads.x = function.maxThreads;
    return size;
  }

  static Geometry inWholeWarps(Geometry size, const Function& function) {
    const unsigned warps =
        std::min((size.threads.x + kWarpSize - 1) / kWarpSize, function.maxThreads / kWarpSize);
    size.threads.x = std::max(warps, 1U) * kWarpSize;
    size.blocks.x = std::min(size.blocks.x, kMaxLoopThreads / size.threads.x);
    return size;
  }

  int& alarm() const { return *static_cast<int*>(variables_.alarm.get()); }

  void read(int* value, CUdeviceptr address) {
    mustWait_ = true;
    call(driver_->memcpyDtoHAsync, value, address, sizeof(int), stream_);
    wait();
  }

  template <class Call, class... Arguments>
  void call(const Call& function, Arguments... arguments) const {
    callFor(table_.symbol, function, arguments...);
  }

  const CudaKernel& kernel_;
  const glue::Kernel& table_;
  Variables& variables_;
  CUstream stream_;
  Context::Scope driver_;
  std::unique_lock<std::mutex> turn_;
  bool mustWait_ = true;  // uploads come before the first `start`
  int site_ = 0;
};

std::unique_ptr<Session> CudaKernel::begin(StreamHandle stream) const {
  return std::make_unique<CudaSession>(*this, stream);
}

class CudaProgram final : public Program {
 public:
  CudaProgram(Gpu& gpu, const Compiled& compiled)
      : gpu_(gpu), stackUses_(compiled.stackUses), standalone_(compiled.standalone) {
    const Context::Scope driver(gpu_.context);
    CUmodule module = nullptr;
    driver->moduleLoadData(&module, compiled.cubin.data());
    module_ = {module, {&gpu_.context}};
  }

  // The driver loads a function when it is first asked for.
  std::unique_ptr<Launchable> prepare(const glue::Kernel& table) override {
    const Context::Scope driver(gpu_.context);
    auto kernel = std::make_unique<CudaKernel>(gpu_, variables_, stackUses_, table);
    for (const char* symbol : symbolsOf(table))
      kernel->functions.push_back(findFunction(driver, symbol, table));
    for (const auto [symbol, size] : constantsOf(table))
      kernel->constants.emplace_back(findVariable(driver, symbol, size), size);
    if (table.recursionLimit != 0) kernel->stackBytes = stackBytes(stackUses_, table);
    if (table.canFail && variables_.alarm == nullptr) installAlarm(driver);
    return kernel;
  }

 private:
  Function findFunction(const Context::Scope& driver, const char* symbol, const glue::Kernel& kernel) const {
    CUfunction handle = nullptr;
    const bool isStandalone = symbol == standalone_.name;
    driver->moduleGetFunction(&handle, module_.get(), isStandalone ? standalone_.symbol.c_str() : symbol);
    int maxThreads = 0;
    driver->funcGetAttribute(&maxThreads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, handle);
    if (kernel.maxThreads != 0) maxThreads = std::min(maxThreads, static_cast<int>(kernel.maxThreads));
    int blocks = 0;
    int threads = 0;
    driver->occupancyMaxPotentialBlockSize(&blocks, &threads, handle, nullptr, 0,
                                           static_cast<int>(kernel.maxThreads));
    return {.handle = handle,
            .maxThreads = static_cast<unsigned>(maxThreads),
            .fullOccupancy = {.blocks = {static_cast<unsigned>(blocks)},
                              .threads = {static_cast<unsigned>(threads)}},
            .isStandalone = isStandalone};
  }

  CUdeviceptr findVariable(const Context::Scope& driver, const char* symbol, std::size_t size) const {
    CUdeviceptr address = 0;
    std::size_t room = 0;
    driver->moduleGetGlobal(&address, &room, module_.get(), symbol);
    if (size > room) throw Error("the host glue describes more bytes than " + std::string(symbol) + " has");
    return address;
  }

  void installAlarm(const Context::Scope& driver) {
    variables_.failure = findVariable(driver, "inlay_failure", sizeof(int));
    const CUdeviceptr pointer = findVariable(driver, "inlay_alarm", sizeof(void*));
    void* word = nullptr;
    driver->memHostAlloc(&word, sizeof(int), CU_MEMHOSTALLOC_DEVICEMAP);
    MappedMemory alarm(word, {&gpu_.context});
    *static_cast<int*>(word) = 0;
    driver->memcpyHtoD(pointer, static_cast<const void*>(&word), sizeof(word));
    driver->streamSynchronize(nullptr);  // the launch may be on a stream that does not wait for this one
    variables_.alarm = std::move(alarm);
  }

  Gpu& gpu_;
  Variables variables_;
  Module module_;
  StackUses stackUses_;
  Compiled::Standalone standalone_;
};

}  // namespace

std::unique_ptr<Program> loadProgram(Gpu& gpu, const Compiled& compiled) {
  return std::make_unique<CudaProgram>(gpu, compiled);
}

}  // namespace inlay::runtime::cuda
