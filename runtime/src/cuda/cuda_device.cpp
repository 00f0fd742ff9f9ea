#include "cuda/cuda_device.hpp"

#include <bit>

#include "cuda/compiler.hpp"
#include "cuda/program.hpp"
#include "system.hpp"
#include "timing.hpp"

namespace inlay::runtime::cuda {
namespace {

class CudaDevice final : public Device {
 public:
  CudaDevice(const Driver& driver, CUdevice device, int ordinal) : gpu_(driver, device) {
    char model[256] = {};
    driver.deviceGetName(model, sizeof(model) - 1, device);
    name_ = "cuda:" + std::to_string(ordinal) + " (" + model + ")";
    int major = 0;
    int minor = 0;
    driver.deviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    driver.deviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    architecture_ = 10 * major + minor;
    driver.deviceGetAttribute(&isIntegrated_, CU_DEVICE_ATTRIBUTE_INTEGRATED, device);
    driver.deviceTotalMem(&memoryBytes_, device);
  }

  std::string name() const override { return name_; }
  bool isHost() const override { return false; }
  std::size_t bytesToKeep() const override { return memoryBytes_ / 16; }

  // With unified addressing, mapped memory has one address on both sides.
  std::byte* allocate(Space space, std::size_t size) override {
    const Context::Scope driver(gpu_.context);
    CUdeviceptr allocation = 0;
    void* mapped = nullptr;
    const bool isMapped = space == Space::Mapped;
    const CUresult result = isMapped ? driver->memHostAlloc.attempt(&mapped, size, CU_MEMHOSTALLOC_DEVICEMAP)
                                     : driver->memAlloc.attempt(&allocation, size);
    if (result == CUDA_SUCCESS)
      return isMapped ? static_cast<std::byte*>(mapped) : std::bit_cast<std::byte*>(allocation);
    const std::string message = "cannot allocate " + std::to_string(size) + " bytes on " + name_ + ": " +
                                driver->describe(isMapped ? "cuMemHostAlloc" : "cuMemAlloc_v2", result);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) throw OutOfMemory(message);
    throw Error(message);
  }

  void release(Space space, std::byte* allocation) noexcept override {
    if (space == Space::Mapped) return gpu_.context.release<void*>(&Driver::memFreeHost, allocation);
    gpu_.context.release(&Driver::memFree, onDevice(allocation));
  }

  StreamHandle createStream() override {
    CUstream stream = nullptr;
    current()->streamCreate(&stream, CU_STREAM_DEFAULT);
    return stream;
  }

  void destroyStream(StreamHandle stream) noexcept override {
    gpu_.context.release(&Driver::streamDestroy, stream);
  }
  void wait(StreamHandle stream) override { current()->streamSynchronize(stream); }

  void zero(StreamHandle stream, std::byte* target, std::size_t size) override {
    current()->memsetD8Async(onDevice(target), 0, size, stream);
  }

  // On the default stream these are the calls that cudaMemcpy makes.
  void upload(StreamHandle stream, std::byte* target, const void* host, std::size_t size) override {
    Timing::noteUpload(size);
    if (stream == nullptr) return current()->memcpyHtoD(onDevice(target), host, size);
    current()->memcpyHtoDAsync(onDevice(target), host, size, stream);
  }

  void download(StreamHandle stream, void* host, const std::byte* source, std::size_t size) override {
    Timing::noteDownload(size);
    const Context::Scope driver(gpu_.context);
    if (stream == nullptr) return driver->memcpyDtoH(host, onDevice(source), size);
    driver->memcpyDtoHAsync(host, onDevice(source), size, stream);
    const CUresult waited = driver->streamSynchronize.attempt(stream);
    // The caller is about to free `host`, and the copy may still be running.
    if (waited != CUDA_SUCCESS) static_cast<void>(driver->streamSynchronize.attempt(stream));
    driver->check("cuStreamSynchronize", waited);
  }

  std::unique_ptr<Program> load(const glue::Module& module,
                                std::span<const glue::Kernel* const> /*kernels*/) override {
    return loadProgram(gpu_, findOrCompile(module, architecture_, isIntegrated_ != 0));
  }

 private:
  Context::Scope current() const { return Context::Scope(gpu_.context); }

  Gpu gpu_;
  std::size_t memoryBytes_ = 0;
  std::string name_;
  int architecture_;
  int isIntegrated_ = 0;
};

// Slurm's comes last: the ranks of an mpirun inside a job all inherit one value of it.
std::size_t localRank() {
  for (const char* name :
       {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}) {
    const std::string value = environment(name);
    if (value.empty()) continue;
    if (value.find_first_not_of("0123456789") != std::string::npos)
      throw Error(std::string(name) + " is '" + value + "', which is not a rank");
    return numberAt(value);
  }
  return 0;
}

void requireUsable(const Driver& driver, CUdevice device, int ordinal) {
  const auto attribute = [&](CUdevice_attribute name) {
    int value = 0;
    driver.deviceGetAttribute(&value, name, device);
    return value;
  };
  const std::string name = "cuda:" + std::to_string(ordinal);
  // Retaining its context would fail with only "unknown error".
  if (attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) == CU_COMPUTEMODE_PROHIBITED)
    throw Error(name + " cannot be used, because its compute mode is 'prohibited'");
  if (attribute(CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING) == 0)
    throw Error(name + " cannot be used, because it has no unified addressing");
}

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
  if (ordinal == kGpuOfRank) ordinal = static_cast<int>(localRank() % count);
  if (ordinal >= count) {
    throw Error("there is no cuda:" + std::to_string(ordinal) +
                "; the last GPU is cuda:" + std::to_string(count - 1));
  }
  CUdevice device = 0;
  driver.deviceGet(&device, ordinal);
  requireUsable(driver, device, ordinal);
  return std::make_unique<CudaDevice>(driver, device, ordinal);
}

}  // namespace inlay::runtime::cuda
