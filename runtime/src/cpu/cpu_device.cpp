#include "cpu/cpu_device.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <deque>
#include <exception>
#include <mutex>
#include <new>
#include <vector>

#include "cpu/block.hpp"
#include "cpu/compiler.hpp"
#include "cpu/stacks.hpp"
#include "cpu/thread_pool.hpp"
#include "kernel_table.hpp"
#include "shared_library.hpp"
#include "system.hpp"
#include "timing.hpp"

namespace inlay::runtime::cpu {
namespace {

// Several shares for each core even out blocks of unequal cost.
constexpr unsigned kSharesPerCore = 8;
// Every thread of the grid is a call of the kernel, and more of them would only shorten its loop.
constexpr unsigned kMaxUsefulThreads = 1U << 16;
// For the C library's functions and for signal handlers.
constexpr std::size_t kSpareStackBytes = std::size_t{192} * 1024;

/// What all programs of the device share.
struct Machine {
  Machine() {
    while (workersStacks.size() + 1 < threads.size()) workersStacks.emplace_back(stacks);
  }

  StackPool stacks;
  std::deque<StackPool::Lease> workersStacks;  // each keeps one, so that a loop needs no lock
  ThreadPool threads;
};

/// The blocks that one core starts with, so that it meets the same data in each loop. Others help at the end.
struct Part {
  std::atomic<std::uint64_t> next;
  std::uint64_t end;
  std::byte apart[112];  // from its neighbours in the cache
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

  Scratch<Part> parts(cores);
  for (std::uint64_t i = 0, begin = 0; i < cores; begin = parts[i++].end) {
    parts[i].next.store(begin, std::memory_order_relaxed);
    parts[i].end = begin + blocks / cores + (i < blocks % cores ? 1 : 0);
  }

  std::atomic<bool> stopped = false;  // whoever sets it owns the next two
  int failure = 0;
  std::exception_ptr error;
  const auto runPart = [&](BlockRunner& runner, Part& part) {
    for (std::uint64_t first = 0;
         !stopped && part.next < part.end && (first = part.next.fetch_add(share)) < part.end;) {
      for (std::uint64_t block = first; block < std::min(first + share, part.end) && !stopped; ++block) {
        // Small loops would otherwise run in order, which hides what depends on that.
        const std::uint64_t index = job.watcher != nullptr ? blocks - 1 - block : block;
        if (const int site = runner.run(index); site != 0 && !stopped.exchange(true)) failure = site;
      }
    }
  };
  machine.threads.run(static_cast<unsigned>(cores), [&](unsigned thread) {
    StackPool::Lease callersStacks(machine.stacks);
    StackPool::Lease& stacks = thread == 0 ? callersStacks : machine.workersStacks[thread - 1];
    try {
      BlockRunner runner(job, stacks, thread);
      for (std::uint64_t i = 0; i < cores; ++i) runPart(runner, parts[(thread + i) % cores]);
    } catch (...) {
      if (!stopped.exchange(true)) error = std::current_exception();
    }
    stacks.shrinkTo(1);
  });
  if (error) std::rethrow_exception(error);
  return failure;
}

struct CpuKernel final : Launchable {
  CpuKernel(Machine& machine, const glue::Module& module, std::mutex& turns, const glue::Kernel& table)
      : machine(machine), module(module), turns(turns), table(table) {}

  std::unique_ptr<Session> begin(StreamHandle stream) const override;

  Machine& machine;
  const glue::Module& module;
  std::mutex& turns;  // all kernels of the module share constant memory
  const glue::Kernel& table;
  std::vector<inlay_runner> runners;  // as Session::start counts them
  std::vector<std::span<std::byte>> constants;
  std::size_t stackBytes = 0;
};

// Each kernel runs to its end within `start`.
class CpuSession final : public Session {
 public:
  explicit CpuSession(const CpuKernel& kernel) : kernel_(kernel), turn_(kernel.turns, std::defer_lock) {
    if (!kernel.constants.empty()) turn_.lock();
  }

  void setConstant(std::size_t constant, const void* value) override {
    std::memcpy(kernel_.constants[constant].data(), value, kernel_.constants[constant].size());
  }

  void watch(Watcher& watcher) override { watcher_ = &watcher; }

  void start(std::size_t loop, std::optional<Geometry> geometry, void** parameters) override {
    if (failure_ != 0) return;
    Job job{.module = kernel_.module,
            .kernel = kernel_.table,
            .runner = kernel_.runners[loop],
            .parameters = parameters,
            .geometry = geometry.value_or(Geometry{{kernel_.machine.threads.size() * kSharesPerCore}}),
            .stackBytes = kernel_.stackBytes,
            .watcher = watcher_};
    if (!job.kernel.perThread)
      job.geometry.blocks.x = std::min(job.geometry.blocks.x, kMaxUsefulThreads / job.geometry.threads.x);
    failure_ = runGrid(kernel_.machine, job);
    if (failure_ == inlay_trap_site) {
      throw Error("kernel '" + std::string(job.kernel.symbol) +
                  "' reached a trap or failed an assertion in CUDA code");
    }
  }

  void wait() override {}

  void readDue(int* due, const std::byte* frame) override {
    std::memcpy(due, frame, sizeof(int));
    if (failure_ != 0) *due = 0;
  }

  int finish() override { return failure_; }

  std::unique_ptr<Marker> detach(int* site) override {
    if (kernel_.table.canFail) *site = failure_;
    return nullptr;
  }

 private:
  const CpuKernel& kernel_;
  std::unique_lock<std::mutex> turn_;
  Watcher* watcher_ = nullptr;
  int failure_ = 0;
};

std::unique_ptr<Session> CpuKernel::begin(StreamHandle /*stream*/) const {
  return std::make_unique<CpuSession>(*this);
}

class CpuProgram final : public Program {
 public:
  CpuProgram(Machine& machine, const glue::Module& module, const Compiled& compiled)
      : machine_(machine),
        module_(module),
        library_(loadCode(compiled.library)),
        frameBytes_(compiled.frameBytes) {}

  std::unique_ptr<Launchable> prepare(const glue::Kernel& table) override {
    auto kernel = std::make_unique<CpuKernel>(machine_, module_, turns_, table);
    for (const char* symbol : symbolsOf(table))
      kernel->runners.push_back(library_.function<inlay_runner>(exportedName(symbol).c_str()));
    for (const auto [symbol, size] : constantsOf(table)) {
      void* address = library_.function<inlay_locator>(exportedName(symbol).c_str())();
      kernel->constants.emplace_back(static_cast<std::byte*>(address), size);
    }
    // Any function may be the one that recurses. Pages that are never touched cost nothing.
    kernel->stackBytes = kSpareStackBytes + frameBytes_ * deepestCalls(table);
    return kernel;
  }

 private:
  Machine& machine_;
  const glue::Module& module_;
  SharedLibrary library_;
  std::size_t frameBytes_;
  std::mutex turns_;
};

class CpuDevice final : public Device {
 public:
  std::string name() const override { return "cpu"; }
  bool isHost() const override { return true; }
  unsigned cores() const override { return machine_.threads.size(); }
  std::size_t bytesToKeep() const override { return std::size_t{256} << 20; }

  std::byte* allocate(Space /*space*/, std::size_t size) override {
    void* memory = ::operator new(size, std::align_val_t{kAlignment}, std::nothrow);
    if (memory == nullptr)
      throw OutOfMemory("cannot allocate " + std::to_string(size) + " bytes on the CPU device");
    adviseHugePages(memory, size);
    return static_cast<std::byte*>(memory);
  }
  void release(Space /*space*/, std::byte* allocation) noexcept override {
    ::operator delete(allocation, std::align_val_t{kAlignment});
  }

  // All work is done when its call returns, so every stream is the default one.
  StreamHandle createStream() override { return nullptr; }
  void destroyStream(StreamHandle /*stream*/) noexcept override {}
  void wait(StreamHandle /*stream*/) override {}

  // A Buffer may wrap the very memory that it is copied to or from.
  void zero(StreamHandle /*stream*/, std::byte* target, std::size_t size) override {
    std::memset(target, 0, size);
  }
  void upload(StreamHandle /*stream*/, std::byte* target, const void* host, std::size_t size) override {
    Timing::noteUpload(size);
    std::memmove(target, host, size);
  }
  void download(StreamHandle /*stream*/, void* host, const std::byte* source, std::size_t size) override {
    Timing::noteDownload(size);
    std::memmove(host, source, size);
  }

  std::unique_ptr<Program> load(const glue::Module& module,
                                std::span<const glue::Kernel* const> kernels) override {
    return std::make_unique<CpuProgram>(machine_, module, compile(module, kernels));
  }

 private:
  Machine machine_;
};

}  // namespace

std::unique_ptr<Device> openDevice() { return std::make_unique<CpuDevice>(); }

}  // namespace inlay::runtime::cpu
