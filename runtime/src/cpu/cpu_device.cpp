#include "cpu/cpu_device.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <exception>
#include <map>
#include <mutex>
#include <new>

#include "cpu/block.hpp"
#include "cpu/compiler.hpp"
#include "cpu/stacks.hpp"
#include "cpu/thread_pool.hpp"
#include "kernel_table.hpp"
#include "shared_library.hpp"
#include "system.hpp"

namespace inlay::runtime::cpu {
namespace {

// Several shares for each core even out blocks of unequal cost.
constexpr unsigned kSharesPerCore = 8;
// Every thread of the grid is a call of the kernel, and more of them would only shorten its loop.
constexpr unsigned kMaxLoopThreads = 1U << 16;
// For the C library's functions and for signal handlers.
constexpr std::size_t kSpareStackBytes = std::size_t{192} * 1024;

/// What all programs of the device share.
struct Machine {
  ThreadPool threads;
  StackPool stacks;
};

SharedLibrary loadCode(const std::string& code) {
  const TemporaryDirectory directory;
  const std::filesystem::path file = directory.path() / "kernels.so";
  writeFile(file, code);
  return SharedLibrary(file);
}

/// Spreads the blocks over the cores. Returns the site of the first INLAY_FAIL, or 0.
int runGrid(Machine& machine, const Job& job) {
  const std::uint64_t blocks = job.geometry.blocks.count();
  std::uint64_t cores = std::min<std::uint64_t>(machine.threads.size(), blocks);
  if (job.kernel.synchronises) cores = std::min(cores, StackPool::kCapacity / job.geometry.threads.count());
  const std::uint64_t share = std::max<std::uint64_t>(blocks / (cores * kSharesPerCore), 1);

  std::atomic<std::uint64_t> next = 0;
  std::atomic<bool> stopped = false;  // whoever sets it owns the next two
  int failure = 0;
  std::exception_ptr error;
  machine.threads.run(static_cast<unsigned>(cores), [&](unsigned /*core*/) {
    try {
      BlockRunner runner(job, machine.stacks);
      for (std::uint64_t first = 0; !stopped && (first = next.fetch_add(share)) < blocks;) {
        for (std::uint64_t block = first; block < std::min(first + share, blocks) && !stopped; ++block) {
          if (const int site = runner.run(block); site != 0 && !stopped.exchange(true)) failure = site;
        }
      }
    } catch (...) {
      if (!stopped.exchange(true)) error = std::current_exception();
    }
  });
  if (error) std::rethrow_exception(error);
  return failure;
}

class CpuProgram final : public Program {
 public:
  CpuProgram(Machine& machine, const glue::Module& module, std::span<const glue::Kernel* const> kernels,
             const Compiled& compiled)
      : machine_(machine),
        module_(module),
        library_(loadCode(compiled.library)),
        frameBytes_(compiled.frameBytes) {
    for (const glue::Kernel* kernel : kernels) {
      for (const char* symbol : symbolsOf(*kernel))
        runners_[symbol] = library_.function<inlay_runner>(exportedName(symbol).c_str());
    }
  }

  std::unique_ptr<Session> begin(const glue::Kernel& kernel) override {
    return std::make_unique<CpuSession>(*this, kernel);
  }

 private:
  // Each kernel runs to its end within `start`.
  class CpuSession final : public Session {
   public:
    CpuSession(CpuProgram& program, const glue::Kernel& kernel)
        : program_(program), kernel_(kernel), lock_(program.constants_, std::defer_lock) {
      if (hasConstants(kernel)) lock_.lock();
    }

    void setConstant(const char* symbol, const void* value, std::size_t size) override {
      std::memcpy(program_.library_.function<inlay_locator>(exportedName(symbol).c_str())(), value, size);
    }

    void start(const char* symbol, std::optional<Geometry> geometry, void** parameters) override {
      Job job{.module = program_.module_,
              .kernel = kernel_,
              .runner = program_.runners_.at(symbol),
              .parameters = parameters,
              .geometry = geometry.value_or(Geometry{{program_.machine_.threads.size() * kSharesPerCore}}),
              .stackBytes = stackBytes()};
      if (!kernel_.perThread)
        job.geometry.blocks.x = std::min(job.geometry.blocks.x, kMaxLoopThreads / job.geometry.threads.x);
      failure_ = runGrid(program_.machine_, job);
      if (failure_ == inlay_trap_site) {
        throw Error("kernel '" + std::string(kernel_.symbol) +
                    "' reached a trap or failed an assertion in an intrinsic");
      }
    }

    int finish() override { return failure_; }

    int read(const std::byte* address) override {
      int value = 0;
      std::memcpy(&value, address, sizeof(value));
      return value;
    }

   private:
    // Any function may be the one that recurses. Pages that are never touched cost nothing.
    std::size_t stackBytes() const { return kSpareStackBytes + program_.frameBytes_ * deepestCalls(kernel_); }

    CpuProgram& program_;
    const glue::Kernel& kernel_;
    std::unique_lock<std::mutex> lock_;
    int failure_ = 0;
  };

  Machine& machine_;
  const glue::Module& module_;
  SharedLibrary library_;
  std::size_t frameBytes_;
  std::map<std::string_view, inlay_runner> runners_;
  std::mutex constants_;  // all kernels of the module share the variables
};

class CpuDevice final : public Device {
 public:
  std::string name() const override { return "cpu"; }
  bool sharesHostMemory() const override { return true; }

  std::byte* allocate(std::size_t size) override {
    void* memory = ::operator new(size, std::align_val_t{kAlignment}, std::nothrow);
    if (memory == nullptr)
      throw Error("cannot allocate " + std::to_string(size) + " bytes on the CPU device");
    return static_cast<std::byte*>(memory);
  }
  void release(std::byte* allocation) noexcept override {
    ::operator delete(allocation, std::align_val_t{kAlignment});
  }
  void zero(std::byte* target, std::size_t size) override { std::memset(target, 0, size); }
  void upload(std::byte* target, const void* host, std::size_t size) override {
    std::memcpy(target, host, size);
  }
  void download(void* host, const std::byte* source, std::size_t size) override {
    std::memcpy(host, source, size);
  }

  std::unique_ptr<Program> load(const glue::Module& module,
                                std::span<const glue::Kernel* const> kernels) override {
    return std::make_unique<CpuProgram>(machine_, module, kernels, compile(module, kernels));
  }

 private:
  Machine machine_;
};

}  // namespace

std::unique_ptr<Device> openDevice() { return std::make_unique<CpuDevice>(); }

}  // namespace inlay::runtime::cpu
