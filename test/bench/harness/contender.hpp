// Workloads, and the implementations that compete on each.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

namespace bench {

/// Which of a workload's two sizes to use.
enum class Device { Cpu, Gpu };

struct Contender {
  std::function<void()> run;                       // launches and waits
  std::function<std::span<const float>()> result;  // of the first run
};

using Factory = std::function<Contender(Device)>;

/// Results agree if `|a - b| <= absolute + relative * |b|`.
struct Tolerance {
  float absolute = 0;
  float relative = 0;
  double outliers = 0;  // the share of the values that may disagree
};

// These return true, so that a static variable's initialiser can call them.
bool addWorkload(const std::string& workload, Tolerance tolerance);
/// The name is "inlay", "specialised", "map", "cuda", "virtual", "cub", "unchecked", "openmp", or "ordinary"
/// for virtual calls under OpenMP. A slash and a variant may follow.
bool addContender(const std::string& workload, const std::string& name, Factory factory);

/// Odd multiples of 1/32 between -1 and 1, whose sum is exact in any order. Valid until a call for more.
std::span<const float> noise(std::size_t count);

/// Room to download a result into, which all contenders share.
std::span<float> staging(std::size_t count);

}  // namespace bench
