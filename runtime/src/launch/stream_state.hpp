// The launches on a stream that nobody has waited for yet.
#pragma once

#include <deque>
#include <exception>
#include <mutex>
#include <optional>

#include "launch/invocation.hpp"

namespace inlay::detail {

/// One launch on a stream: first what it holds, then its result or its error. Its stream and its handle share
/// it.
class Outcome {
 public:
  Outcome() = default;
  Outcome(const Outcome&) = delete;
  Outcome& operator=(const Outcome&) = delete;
  /// Prints an error that was never thrown.
  ~Outcome();

  void begin(runtime::StreamHandle stream, const glue::EntryKey& key, const Grid* grid,
             std::span<const HostArgument> arguments, std::size_t resultSize, std::span<const Body> bodies);

  /// Waits, and lets go of what the launch held.
  void settle();
  /// The same if that needs no waiting. Returns whether it is settled.
  bool trySettle();

  // These need it to be settled.
  bool hasNewError() const { return error_ != nullptr && !wasThrown_; }
  /// Throws the launch's error, if it had one.
  std::span<const std::byte> result();

 private:
  void finish();

  std::mutex mutex_;
  std::optional<runtime::Invocation> invocation_;  // until it is settled
  std::unique_ptr<runtime::Marker> marker_;
  runtime::Scratch<std::byte> result_;
  std::exception_ptr error_;
  std::atomic<bool> wasThrown_ = false;
};

class StreamState {
 public:
  StreamState();
  explicit StreamState(runtime::StreamHandle borrowed);
  StreamState(const StreamState&) = delete;
  StreamState& operator=(const StreamState&) = delete;
  ~StreamState();

  runtime::StreamHandle handle() const { return handle_; }

  std::shared_ptr<Outcome> launch(const glue::EntryKey& key, const Grid* grid,
                                  std::span<const HostArgument> arguments, std::size_t resultSize,
                                  std::span<const Body> bodies);
  void wait();

 private:
  using Outcomes = std::deque<std::shared_ptr<Outcome>>;

  /// Lets go of the launches that have ended.
  void retire();

  runtime::StreamHandle handle_;
  bool isOwn_;
  std::mutex mutex_;
  Outcomes running_;
  Outcomes failed_;
};

}  // namespace inlay::detail
