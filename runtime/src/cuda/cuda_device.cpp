#include "cuda/cuda_device.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>

#include "cuda/compiler.hpp"
#include "cuda/context.hpp"
#include "cuda/driver.hpp"
#include "kernel_table.hpp"

namespace inlay::runtime::cuda {
namespace {

CUdeviceptr onDevice(const std::byte* address) { return std::bit_cast<CUdeviceptr>(address); }

/// The stack of each thread, which all kernels of a context share.
class StackLimit {
 public:
  void fit(const Context::Scope& driver, const glue::Kernel& kernel, std::size_t bytes) {
    if (bytes > kMaxBytes) throw stackError(kernel, bytes, "CUDA allows " + std::to_string(kMaxBytes));
    const std::scoped_lock lock(mutex_);
    std::size_t present = 0;  // the user's own CUDA code may have changed it
    driver->ctxGetLimit(&present, CU_LIMIT_STACK_SIZE);
    if (bytes <= present) return;
    try {
      driver->ctxSetLimit(CU_LIMIT_STACK_SIZE, bytes);
    } catch (const Error& error) {
      throw stackError(kernel, bytes, error.what());
    }
  }

 private:
  static constexpr std::size_t kMaxBytes = std::size_t{512} * 1024;

  std::mutex mutex_;
};

// Everything runs on the default stream, which orders copies and kernels.
class CudaProgram final : public Program {
 public:
  CudaProgram(const Context& context, StackLimit& stackLimit, const Compiled& compiled,
              std::span<const glue::Kernel* const> kernels)
      : context_(context),
        stackLimit_(stackLimit),
        module_(nullptr, Unload{&context}),
        stackUses_(compiled.stackUses) {
    const Context::Scope driver(context_);
    CUmodule module = nullptr;
    driver->moduleLoadData(&module, compiled.cubin.data());
    module_.reset(module);

    for (const glue::Kernel* kernel : kernels) {
      for (const char* symbol : symbolsOf(*kernel))
        functions_[symbol] = findFunction(driver, symbol, *kernel);
    }
    if (std::ranges::any_of(kernels, &glue::Kernel::canFail)) {
      driver->moduleGetGlobal(&failure_, nullptr, module, "inlay_failure");
    }
  }

  std::unique_ptr<Session> begin(const glue::Kernel& kernel) override {
    return std::make_unique<CudaSession>(*this, kernel);
  }

 private:
  struct Unload {
    const Context* context;
    void operator()(CUmodule module) const { context->release(&Driver::moduleUnload, module); }
  };

  struct Function {
    CUfunction handle;
    unsigned maxThreads;
    Geometry fullOccupancy;
  };

  class CudaSession final : public Session {
   public:
    CudaSession(CudaProgram& program, const glue::Kernel& kernel)
        : program_(program),
          kernel_(kernel),
          driver_(program.context_),
          lock_(program.variables_, std::defer_lock) {
      if (kernel.recursionLimit != 0)
        program.stackLimit_.fit(driver_, kernel, stackBytes(program.stackUses_, kernel));
      if (kernel.canFail || hasConstants(kernel)) lock_.lock();
      if (kernel.canFail) driver_->memsetD8(program.failure_, 0, sizeof(int));
    }

    void setConstant(const char* symbol, const void* value, std::size_t size) override {
      CUdeviceptr address = 0;
      std::size_t room = 0;
      driver_->moduleGetGlobal(&address, &room, program_.module_.get(), symbol);
      if (size > room) throw Error("the host glue describes more bytes than " + std::string(symbol) + " has");
      driver_->memcpyHtoD(address, value, size);
    }

    void start(const char* symbol, std::optional<Geometry> geometry, void** parameters) override {
      const Function& function = program_.functions_.at(symbol);
      const Geometry size = fit(geometry.value_or(function.fullOccupancy), function);
      call(driver_->launchKernel, function.handle, size.blocks.x, size.blocks.y, size.blocks.z,
           size.threads.x, size.threads.y, size.threads.z, size.sharedBytes, nullptr, parameters, nullptr);
    }

    int finish() override {
      if (kernel_.canFail) return read(std::bit_cast<const std::byte*>(program_.failure_));
      call(driver_->streamSynchronize, nullptr);
      return 0;
    }

    // A copy to the host waits for the stream, reports its errors and flushes printf, all in one round trip.
    int read(const std::byte* address) override {
      int value = 0;
      call(driver_->memcpyDtoH, &value, onDevice(address), sizeof(value));
      return value;
    }

   private:
    // A kernel with many registers allows fewer than 1024 threads. A loop is right for any number.
    Geometry fit(Geometry size, const Function& function) const {
      if (size.threads.count() <= function.maxThreads) return size;
      if (kernel_.perThread) {
        const std::string wanted = std::to_string(size.threads.count());
        throw Error("the Grid has " + wanted + " threads per block, but the registers that '" +
                    kernel_.symbol + "' uses allow " + std::to_string(function.maxThreads) +
                    "; launch fewer, or mark the entry point INLAY_LAUNCH_BOUNDS(" + wanted + ")");
      }
      size.threads.x = function.maxThreads;
      return size;
    }

    template <class Call, class... Arguments>
    void call(const Call& function, Arguments... arguments) const {
      try {
        function(arguments...);
      } catch (const Error& error) {
        throw Error("kernel '" + std::string(kernel_.symbol) + "': " + error.what());
      }
    }

    CudaProgram& program_;
    const glue::Kernel& kernel_;
    Context::Scope driver_;
    std::unique_lock<std::mutex> lock_;
  };

  Function findFunction(const Context::Scope& driver, const char* symbol, const glue::Kernel& kernel) const {
    CUfunction handle = nullptr;
    driver->moduleGetFunction(&handle, module_.get(), symbol);
    int maxThreads = 0;
    driver->funcGetAttribute(&maxThreads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, handle);
    int blocks = 0;
    int threads = 0;
    driver->occupancyMaxPotentialBlockSize(&blocks, &threads, handle, nullptr, 0,
                                           static_cast<int>(kernel.maxThreads));
    return {.handle = handle,
            .maxThreads = static_cast<unsigned>(maxThreads),
            .fullOccupancy = {.blocks = {static_cast<unsigned>(blocks)},
                              .threads = {static_cast<unsigned>(threads)}}};
  }

  const Context& context_;
  StackLimit& stackLimit_;
  std::unique_ptr<CUmod_st, Unload> module_;
  StackUses stackUses_;
  std::map<std::string_view, Function> functions_;
  CUdeviceptr failure_ = 0;
  std::mutex variables_;  // all kernels of the module share inlay_failure and constant memory
};

class CudaDevice final : public Device {
 public:
  CudaDevice(const Driver& driver, CUdevice device, int ordinal) : context_(driver, device) {
    char model[256] = {};
    driver.deviceGetName(model, sizeof(model) - 1, device);
    name_ = "cuda:" + std::to_string(ordinal) + " (" + model + ")";
    int major = 0;
    int minor = 0;
    driver.deviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    driver.deviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    architecture_ = 10 * major + minor;
  }

  std::string name() const override { return name_; }
  bool sharesHostMemory() const override { return false; }

  std::byte* allocate(std::size_t size) override {
    CUdeviceptr allocation = 0;
    try {
      current()->memAlloc(&allocation, size);
    } catch (const Error& error) {
      throw Error("cannot allocate " + std::to_string(size) + " bytes on " + name_ + ": " + error.what());
    }
    return std::bit_cast<std::byte*>(allocation);
  }

  void release(std::byte* allocation) noexcept override {
    context_.release(&Driver::memFree, onDevice(allocation));
  }
  void zero(std::byte* target, std::size_t size) override { current()->memsetD8(onDevice(target), 0, size); }

  void upload(std::byte* target, const void* host, std::size_t size) override {
    current()->memcpyHtoD(onDevice(target), host, size);
  }

  void download(void* host, const std::byte* source, std::size_t size) override {
    current()->memcpyDtoH(host, onDevice(source), size);
  }

  std::unique_ptr<Program> load(const glue::Module& module,
                                std::span<const glue::Kernel* const> kernels) override {
    return std::make_unique<CudaProgram>(context_, stackLimit_, compile(module, architecture_), kernels);
  }

 private:
  Context::Scope current() const { return Context::Scope(context_); }

  Context context_;
  StackLimit stackLimit_;
  std::string name_;
  int architecture_;
};

}  // namespace

std::unique_ptr<Device> openDevice(int ordinal) {
  const Driver& driver = Driver::get();
  const CUresult started = driver.init.attempt(0);
  if (started == CUDA_ERROR_STUB_LIBRARY) throw NoGpu("libcuda.so.1 is the toolkit's stub, not a driver");
  int count = 0;
  if (started != CUDA_ERROR_NO_DEVICE) {
    driver.check("cuInit", started);
    driver.deviceGetCount(&count);
  }
  if (count == 0) throw NoGpu("the driver finds no GPU");
  if (ordinal >= count) {
    throw Error("there is no cuda:" + std::to_string(ordinal) +
                "; the last GPU is cuda:" + std::to_string(count - 1));
  }
  CUdevice device = 0;
  driver.deviceGet(&device, ordinal);
  return std::make_unique<CudaDevice>(driver, device, ordinal);
}

}  // namespace inlay::runtime::cuda
