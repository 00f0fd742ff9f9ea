#include "timing.hpp"

#include <cstdio>
#include <string>
#include <utility>

#include "device.hpp"
#include "system.hpp"

namespace inlay::runtime {
namespace {

constexpr std::array kStepNames = {"prepare", "load", "upload", "kernel", "download"};
constexpr std::array kCodeNames = {"already loaded", "precompiled", "cache hit", "compiled"};

thread_local Timing* logged = nullptr;

}  // namespace

bool Timing::isLogged() {
  static const bool kIsOn = [] {
    const std::string value = environment("INLAY_LOG");
    if (!value.empty() && value != "timing")
      throw Error("INLAY_LOG is '" + value + "'; it must be 'timing' or empty");
    return !value.empty();
  }();
  return kIsOn;
}

void Timing::noteCode(Code code) {
  if (logged != nullptr) logged->code_ = code;
}

void Timing::noteUpload(std::size_t bytes) {
  if (logged != nullptr) logged->uploaded_ += bytes;
}

void Timing::noteDownload(std::size_t bytes) {
  if (logged != nullptr) logged->downloaded_ += bytes;
}

Timing::Timing(const char* entry) : entry_(entry) {
  if (isLogged()) {
    logged = this;
    start_ = Clock::now();
  }
  pushRange(entry);
  pushRange(kStepNames[0]);
}

void Timing::endStep() {
  popRange();
  if (logged != this) return;
  const Clock::time_point now = Clock::now();
  times_[static_cast<std::size_t>(step_)] += now - std::exchange(start_, now);
}

void Timing::begin(Step step) {
  endStep();
  step_ = step;
  pushRange(kStepNames[static_cast<std::size_t>(step)]);
}

void Timing::end() {
  if (std::exchange(hasEnded_, true)) return;
  endStep();
  popRange();
  if (logged == this) logged = nullptr;
}

void Timing::log() {
  end();
  if (!isLogged()) return;
  const auto time = [&](Step step) {
    return std::chrono::duration<double, std::milli>(times_[static_cast<std::size_t>(step)]).count();
  };
  using enum Step;
  std::fprintf(stderr,
               "inlay: '%s' on %s: prepare %.3f ms, %s %.3f ms, upload %zu bytes %.3f ms, kernel %.3f ms, "
               "download %zu bytes %.3f ms\n",
               entry_, device().name().c_str(), time(Prepare), kCodeNames[static_cast<std::size_t>(code_)],
               time(Load), uploaded_, time(Upload), time(Run), downloaded_, time(Download));
}

}  // namespace inlay::runtime
