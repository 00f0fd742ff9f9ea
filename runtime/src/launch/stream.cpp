#include "inlay/stream.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "fork.hpp"
#include "launch/stream_state.hpp"

namespace inlay {
namespace detail {

using runtime::device;

Outcome::~Outcome() {
  settle();
  if (!hasNewError()) return;
  constexpr const char* kFormat = "inlay: warning: a launch failed, and nothing waited for it: %s\n";
  try {
    std::rethrow_exception(error_);
  } catch (const std::exception& error) {
    std::fprintf(stderr, kFormat, error.what());
  } catch (...) {
    std::fprintf(stderr, kFormat, "an exception that is not a std::exception");
  }
}

void Outcome::begin(runtime::StreamHandle stream, const glue::EntryKey& key, const Grid* grid,
                    std::span<const HostArgument> arguments, std::size_t resultSize,
                    std::span<const Body> bodies) {
  try {
    result_.resize(resultSize);
    invocation_.emplace(key, grid, arguments, resultSize, bodies);
    if (invocation_->canRunAlone()) {
      marker_ = invocation_->start(stream);
      if (marker_ == nullptr) finish();
      return;
    }
    invocation_->run(stream, result_);
  } catch (...) {
    error_ = std::current_exception();
  }
  invocation_.reset();
}

void Outcome::settle() {
  const runtime::DelayFork delay;
  const std::scoped_lock lock(mutex_);
  if (invocation_) finish();
}

bool Outcome::trySettle() {
  const std::unique_lock lock(mutex_, std::try_to_lock);  // another thread may be waiting for it
  if (!lock) return false;
  if (invocation_ && marker_->isReached()) finish();
  return !invocation_;
}

void Outcome::finish() {
  try {
    if (marker_ != nullptr) marker_->wait();
    invocation_->conclude(result_);
  } catch (...) {
    error_ = std::current_exception();
  }
  marker_.reset();
  invocation_.reset();
}

std::span<const std::byte> Outcome::result() {
  if (error_ == nullptr) return result_;
  wasThrown_ = true;
  std::rethrow_exception(error_);
}

void await(Outcome* outcome, std::span<std::byte> result) {
  if (outcome == nullptr) throw Error("this inlay::Pending has no launch");
  outcome->settle();
  std::ranges::copy(outcome->result().first(result.size()), result.begin());
}

StreamState::StreamState() : handle_(device().createStream()), isOwn_(true) {}

StreamState::StreamState(runtime::StreamHandle borrowed) : handle_(borrowed), isOwn_(false) {
  if (device().isHost() && borrowed != nullptr)
    throw Error("inlay::Stream::wrap was given a CUDA stream, but launches run on the CPU device");
}

StreamState::~StreamState() {
  for (const auto& outcome : running_) outcome->settle();
  if (isOwn_) device().destroyStream(handle_);
}

std::shared_ptr<Outcome> StreamState::launch(const glue::EntryKey& key, const Grid* grid,
                                             std::span<const HostArgument> arguments, std::size_t resultSize,
                                             std::span<const Body> bodies) {
  retire();
  auto outcome = std::allocate_shared<Outcome>(runtime::ScratchAllocator<Outcome>());
  outcome->begin(handle_, key, grid, arguments, resultSize, bodies);
  const std::scoped_lock lock(mutex_);
  return running_.emplace_back(std::move(outcome));
}

void StreamState::retire() {
  constexpr std::size_t kMostFailures = 64;  // later ones are left to their handles, or printed
  const std::scoped_lock lock(mutex_);
  for (; !running_.empty() && running_.front()->trySettle(); running_.pop_front()) {
    if (!running_.front()->hasNewError()) continue;
    std::erase_if(failed_, [](const auto& outcome) { return !outcome->hasNewError(); });
    if (failed_.size() < kMostFailures) failed_.push_back(running_.front());
  }
}

void StreamState::wait() {
  const runtime::DelayFork delay;
  Outcomes outcomes;
  {
    const std::scoped_lock lock(mutex_);
    outcomes.swap(failed_);
    std::ranges::move(running_, std::back_inserter(outcomes));
    running_.clear();
  }
  for (const auto& outcome : outcomes) outcome->settle();
  device().wait(handle_);  // for the program's own work
  for (const auto& outcome : outcomes) {
    if (outcome->hasNewError()) outcome->result();
  }
}

StreamState& StreamAccess::state(const Stream& stream) {
  if (stream.state_ == nullptr) throw Error("this inlay::Stream was moved from");
  return *stream.state_;
}

}  // namespace detail

Stream::Stream() : state_(std::make_unique<detail::StreamState>()) {}
Stream::Stream(CUstream_st* borrowed) : state_(std::make_unique<detail::StreamState>(borrowed)) {}
Stream::Stream(Stream&&) noexcept = default;
Stream& Stream::operator=(Stream&&) noexcept = default;
Stream::~Stream() = default;

CUstream_st* Stream::handle() const { return detail::StreamAccess::state(*this).handle(); }

// NOLINTNEXTLINE(readability-make-member-function-const): it takes the errors
void Stream::wait() { detail::StreamAccess::state(*this).wait(); }

}  // namespace inlay
