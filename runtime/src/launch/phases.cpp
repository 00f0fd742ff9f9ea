#include "launch/phases.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "kernel_table.hpp"

namespace inlay::runtime {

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

void Phases::run(Session& session, const Geometries& geometryOf, Scratch<void*> parameters, std::byte* frame,
                 int* due) {
  int loop = 0;
  parameters.insert(parameters.end(), {static_cast<void*>(&frame), &loop});
  const Geometry serial{.sharedBytes = geometryOf(0).value_or(Geometry()).sharedBytes};

  Scratch<void*> taken;
  taken.reserve(parameters.size());
  const auto startLoop = [&] {
    taken.clear();
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (takesParameter(kernel_, loop, i)) taken.push_back(parameters[i]);
    }
    session.start(loop, geometryOf(loop), taken.data());
  };

  if (kernel_.isInOrder) {
    for (; std::cmp_less_equal(loop, kernel_.loops.size()); ++loop) {
      if (loop != 0) startLoop();
      if (!kernel_.isStraight || std::cmp_equal(loop, kernel_.loops.size()))
        session.start(0, serial, parameters.data());
    }
    return;
  }

  const std::size_t earlierStreak = longestStreak_.load(std::memory_order_relaxed);
  std::size_t longest = 0;
  std::size_t streak = 0;
  Scratch<int> batch;
  do {
    // Only a batch of one shows what follows a loop, so one with an unknown successor goes alone.
    const std::size_t limit = batchLimit(streak, earlierStreak);
    batch.clear();
    do {
      if (loop != 0) startLoop();
      session.start(0, serial, parameters.data());
      batch.push_back(loop);
      loop = successorOf(loop);
    } while (batch.size() < limit && loop > 0 && successorOf(loop) != kUnknown);

    session.readDue(due, frame);
    if (*due < 0 || std::cmp_greater(*due, kernel_.loops.size())) {
      throw Error("kernel '" + std::string(kernel_.symbol) + "' chose the unknown phase " +
                  std::to_string(*due));
    }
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
