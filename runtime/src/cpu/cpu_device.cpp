#include "cpu/cpu_device.hpp"

#include <algorithm>
#include <atomic>
#include <csetjmp>
#include <cstdint>
#include <cstring>
#include <map>
#include <new>

#include "cpu/compiler.hpp"
#include "cpu/thread_pool.hpp"
#include "inlay/error.hpp"
#include "shared_library.hpp"
#include "system.hpp"

namespace inlay::runtime::cpu {
namespace {

// Several tasks for each core even out iterations of unequal cost.
constexpr unsigned kTasksPerCore = 8;
// Every thread of the grid is a call of the kernel, and more of them would only shorten its loop.
constexpr unsigned kMaxTotalThreads = 1U << 16;

/// The threads of one launch.
struct Job {
  Runner runner;
  void* const* parameters;
  Geometry geometry;
  std::atomic<int> failure = 0;
};

// INLAY_FAIL must run no destructors, so it jumps where C++ would throw.
// NOLINTBEGIN(modernize-avoid-setjmp-longjmp)
thread_local Job* currentJob;
thread_local std::jmp_buf endOfThreads;

[[noreturn]] void fail(int site) {
  currentJob->failure = site;
  std::longjmp(endOfThreads, 1);
}

void runThreads(Job& job, unsigned first, unsigned last) {
  currentJob = &job;
  if (setjmp(endOfThreads) == 0)
    job.runner(job.parameters, job.geometry.blocks, job.geometry.threads, first, last, fail);
}
// NOLINTEND(modernize-avoid-setjmp-longjmp)

SharedLibrary loadCode(const std::string& code) {
  const TemporaryDirectory directory;
  const std::filesystem::path file = directory.path() / "kernels.so";
  writeFile(file, code);
  return SharedLibrary(file);
}

class CpuProgram final : public Program {
 public:
  CpuProgram(ThreadPool& pool, const glue::Module& module, std::span<const glue::Kernel* const> kernels)
      : pool_(pool), library_(loadCode(compile(module, kernels))) {
    for (const glue::Kernel* kernel : kernels) {
      runners_[kernel->symbol] = library_.function<Runner>(runnerName(*kernel).c_str());
    }
  }

  int run(const glue::Kernel& kernel, std::optional<Geometry> geometry, void** parameters) override {
    const unsigned maxTasks = pool_.size() * kTasksPerCore;
    Job job{.runner = runners_.at(kernel.symbol),
            .parameters = parameters,
            .geometry = geometry.value_or(Geometry{.blocks = maxTasks})};
    job.geometry.blocks = std::min(job.geometry.blocks, kMaxTotalThreads / job.geometry.threads);

    const unsigned total = job.geometry.blocks * job.geometry.threads;
    const unsigned tasks = std::min(total, maxTasks);
    const auto firstThread = [&](unsigned task) {
      return static_cast<unsigned>(std::uint64_t{total} * task / tasks);
    };
    pool_.run(tasks, [&](unsigned task) {
      if (job.failure == 0) runThreads(job, firstThread(task), firstThread(task + 1));
    });
    if (job.failure == kTrapSite) {
      throw Error("kernel '" + std::string(kernel.symbol) +
                  "' reached a trap or failed an assertion in an intrinsic");
    }
    return job.failure;
  }

 private:
  ThreadPool& pool_;
  SharedLibrary library_;
  std::map<std::string_view, Runner> runners_;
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
    return std::make_unique<CpuProgram>(pool_, module, kernels);
  }

 private:
  ThreadPool pool_;
};

}  // namespace

std::unique_ptr<Device> openDevice() { return std::make_unique<CpuDevice>(); }

}  // namespace inlay::runtime::cpu
