#include "cuda/cuda_device.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>

#include "cache.hpp"
#include "cuda/context.hpp"
#include "cuda/driver.hpp"
#include "cuda/nvrtc.hpp"

namespace inlay::runtime::cuda {
namespace {

CUdeviceptr onDevice(const std::byte* address) { return std::bit_cast<CUdeviceptr>(address); }

// Everything runs on the default stream, which orders copies and kernels.
class CudaProgram final : public Program {
 public:
  CudaProgram(const Context& context, const std::string& cubin, std::span<const glue::Kernel* const> kernels)
      : context_(context), module_(nullptr, Unload{&context}) {
    const Context::Scope driver(context_);
    CUmodule module = nullptr;
    driver->moduleLoadData(&module, cubin.data());
    module_.reset(module);

    for (const glue::Kernel* kernel : kernels)
      functions_[kernel->symbol] = findFunction(driver, kernel->symbol);
    if (std::ranges::any_of(kernels, &glue::Kernel::canFail)) {
      driver->moduleGetGlobal(&failure_, nullptr, module, "inlay_failure");
    }
  }

  int run(const glue::Kernel& kernel, std::optional<Geometry> geometry, void** parameters) override {
    const Function& function = functions_.at(kernel.symbol);
    const Geometry size = geometry.value_or(function.fullOccupancy);
    // A kernel with many registers allows fewer than 1024 threads, and its loop is right for any number.
    const unsigned threads = std::min(size.threads, function.maxThreads);

    const Context::Scope driver(context_);
    std::unique_lock lock(failureMutex_, std::defer_lock);
    if (kernel.canFail) {
      lock.lock();
      driver->memsetD8(failure_, 0, sizeof(int));
    }
    try {
      driver->launchKernel(function.handle, size.blocks, 1, 1, threads, 1, 1, size.sharedBytes, nullptr,
                           parameters, nullptr);
      driver->streamSynchronize(nullptr);
    } catch (const Error& error) {
      throw Error("kernel '" + std::string(kernel.symbol) + "': " + error.what());
    }
    int site = 0;
    if (kernel.canFail) driver->memcpyDtoH(&site, failure_, sizeof(site));
    return site;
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

  Function findFunction(const Context::Scope& driver, const char* symbol) const {
    CUfunction handle = nullptr;
    driver->moduleGetFunction(&handle, module_.get(), symbol);
    int maxThreads = 0;
    driver->funcGetAttribute(&maxThreads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, handle);
    int blocks = 0;
    int threads = 0;
    driver->occupancyMaxPotentialBlockSize(&blocks, &threads, handle, nullptr, 0, 0);
    return {.handle = handle,
            .maxThreads = static_cast<unsigned>(maxThreads),
            .fullOccupancy = {.blocks = static_cast<unsigned>(blocks),
                              .threads = static_cast<unsigned>(threads)}};
  }

  const Context& context_;
  std::unique_ptr<CUmod_st, Unload> module_;
  std::map<std::string_view, Function> functions_;
  CUdeviceptr failure_ = 0;
  std::mutex failureMutex_;  // all kernels of the module share the variable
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
    const Nvrtc& nvrtc = Nvrtc::get();
    const std::vector<std::string> options = nvrtc.optionsFor(architecture_);
    std::vector<std::string> toolchain = options;
    toolchain.push_back(nvrtc.identity());
    const std::string cubin =
        compileCached(module, toolchain, [&] { return nvrtc.compile(module, options).cubin; });
    return std::make_unique<CudaProgram>(context_, cubin, kernels);
  }

 private:
  Context::Scope current() const { return Context::Scope(context_); }

  Context context_;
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
