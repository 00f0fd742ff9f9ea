// Where a launch's time goes, for INLAY_LOG=timing and for profilers.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>

namespace inlay::runtime {

/// Its steps follow one another on the thread that made it.
class Timing {
 public:
  enum class Step : unsigned char { Prepare, Load, Upload, Run, Download };
  enum class Code : unsigned char { Loaded, Precompiled, Cached, Compiled };

  /// Throws if INLAY_LOG has an unknown value.
  static bool isLogged();

  // These go to the launch that this thread is logging, if there is one.
  static void noteCode(Code code);
  static void noteUpload(std::size_t bytes);
  static void noteDownload(std::size_t bytes);

  /// Begins to prepare.
  explicit Timing(const char* entry);
  Timing(const Timing&) = delete;
  Timing& operator=(const Timing&) = delete;
  ~Timing() { end(); }

  void begin(Step step);
  void end();
  /// Ends, and prints the line if that is wanted.
  void log();

 private:
  using Clock = std::chrono::steady_clock;

  void endStep();

  const char* entry_;
  Step step_ = Step::Prepare;
  bool hasEnded_ = false;
  Clock::time_point start_;
  std::array<Clock::duration, 5> times_ = {};
  Code code_ = Code::Loaded;
  std::size_t uploaded_ = 0;
  std::size_t downloaded_ = 0;
};

// NVTX's ranges. Without the CUDA Toolkit they do nothing.
void pushRange(const char* name);
void popRange();

}  // namespace inlay::runtime
