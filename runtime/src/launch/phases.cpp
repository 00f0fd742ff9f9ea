#include "launch/phases.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "kernel_table.hpp"

namespace inlay::runtime {
namespace {

using Word = unsigned long;

std::size_t wordsIn(const glue::QueuedValue& value) { return (value.size + sizeof(Word) - 1) / sizeof(Word); }

}  // namespace

/// Starts each kernel with the parameters that it takes.
class Phases::Starter {
 public:
  Starter(const glue::Kernel& kernel, Session& session, const Geometries& geometryOf,
          Scratch<void*> parameters, std::byte* frame)
      : session(session),
        frame(frame),
        kernel_(kernel),
        geometryOf_(geometryOf),
        common_(std::move(parameters)) {
    if (takesFrame(kernel)) common_.push_back(static_cast<void*>(&this->frame));
    taken_.reserve(common_.size() + 1 + kernel.queued.size());
  }

  /// The kernel ignores `last` unless its sequencing adds a parameter.
  void serial(void* last) {
    takeCommon(0);
    if (takesParameter(kernel_, 0, common_.size())) taken_.push_back(last);
    session.start(0, Geometry{.sharedBytes = geometryOf_(0).value_or(Geometry()).sharedBytes}, taken_.data());
  }

  /// Returns the end of its queued values.
  Word* loop(std::size_t number, Word* values = nullptr) {
    takeCommon(number);
    std::size_t position = common_.size();
    for (const glue::QueuedValue& value : kernel_.queued) {
      if (value.loop != number) continue;
      if (takesParameter(kernel_, number, position++)) taken_.push_back(values);
      values += wordsIn(value);
    }
    session.start(number, geometryOf_(number), taken_.data());
    return values;
  }

  Session& session;
  std::byte* frame;

 private:
  void takeCommon(std::size_t number) {
    taken_.clear();
    for (std::size_t i = 0; i < common_.size(); ++i) {
      if (takesParameter(kernel_, number, i)) taken_.push_back(common_[i]);
    }
  }

  const glue::Kernel& kernel_;
  const Geometries& geometryOf_;
  Scratch<void*> common_;
  Scratch<void*> taken_;
};

Phases::Phases(const glue::Kernel& kernel) : kernel_(kernel), successors_(kernel.loops.size() + 1) {
  std::ranges::fill(successors_, kUnknown);
}

// What follows a wrong guess is wasted, so batches grow with the streak of right ones. They grow faster as
// far as the last launch's streak went, and slow down there, since the end is likely to be near.
std::size_t Phases::batchLimit(std::size_t streak, std::size_t earlierStreak) const {
  constexpr std::size_t kLargest = 255;
  if (device().isHost()) return 1;
  const std::size_t wanted = streak < earlierStreak ? std::min(8 * streak, earlierStreak - streak)
                                                    : streak - earlierStreak + earlierStreak / 16;
  return std::max(std::min(wanted, kLargest), successors_.size());
}

void Phases::requireLoop(long long loop) const {
  if (loop < 0 || std::cmp_greater(loop, kernel_.loops.size()))
    throw Error("kernel '" + std::string(kernel_.symbol) + "' chose the unknown phase " +
                std::to_string(loop));
}

void Phases::run(Session& session, const Geometries& geometryOf, Scratch<void*> parameters, std::byte* frame,
                 Mailbox* mailbox) {
  Starter starter(kernel_, session, geometryOf, std::move(parameters), frame);
  if (kernel_.sequencing == glue::Sequencing::Guessed) return runGuessed(starter, *mailbox);
  if (kernel_.sequencing == glue::Sequencing::Queued) return runQueued(starter, *mailbox);
  for (int loop = 0; std::cmp_less_equal(loop, kernel_.loops.size()); ++loop) {
    if (loop != 0) starter.loop(loop);
    if (isStateMachine(kernel_) || std::cmp_equal(loop, kernel_.loops.size())) starter.serial(&loop);
  }
}

// Each round passes over the earlier ones' entries again, so the rounds grow.
void Phases::runQueued(Starter& starter, Mailbox& mailbox) const {
  constexpr Word kLeastRoom = 1024;
  constexpr Word kMostWords = Word{1} << 22;
  std::size_t entryWords = 1;
  for (const glue::QueuedValue& value : kernel_.queued) entryWords += wordsIn(value);
  glue::LaunchQueue queue{nullptr, 0, 0};
  for (Word count = 0; count == queue.room; queue.finished += count) {
    // The host has read the last round's entries, and the serial kernel that wrote them has ended.
    queue.room = std::min(std::max(queue.finished, kLeastRoom), kMostWords / entryWords);
    mailbox.emplace(Space::Mapped, (queue.room * entryWords + 1) * sizeof(Word), alignof(Word));
    Word* entry = queue.next = reinterpret_cast<Word*>(mailbox->address());
    *entry = 0;
    starter.serial(&queue);
    starter.session.wait();
    for (count = 0; *entry != 0; ++count) {
      requireLoop(static_cast<long long>(*entry));
      entry = starter.loop(*entry, entry + 1);
    }
    if (count == 0) return;
  }
  starter.serial(&queue);
}

void Phases::runGuessed(Starter& starter, Mailbox& mailbox) {
  int* due = reinterpret_cast<int*>(mailbox.emplace(Space::Mapped, sizeof(int), alignof(int)).address());
  int loop = 0;
  const std::size_t earlierStreak = longestStreak_.load(std::memory_order_relaxed);
  std::size_t longest = 0;
  std::size_t streak = 0;
  Scratch<int> batch;
  do {
    // Only a batch of one shows what follows a loop, so one with an unknown successor goes alone.
    const std::size_t limit = batchLimit(streak, earlierStreak);
    batch.clear();
    do {
      if (loop != 0) starter.loop(loop);
      starter.serial(&loop);
      batch.push_back(loop);
      loop = successorOf(loop);
    } while (batch.size() < limit && loop > 0 && successorOf(loop) != kUnknown);

    starter.session.readDue(due, starter.frame);
    requireLoop(*due);
    if (batch.size() == 1) {
      note(batch.front(), *due);
    } else if (*due != loop) {
      for (const int suspect : batch) note(suspect, kUnknown);
    }
    streak = *due == loop || loop == kUnknown ? streak + batch.size() : 0;
    longest = std::max(longest, streak);
    loop = *due;
  } while (loop != 0);
  longestStreak_.store(longest, std::memory_order_relaxed);
}

}  // namespace inlay::runtime
