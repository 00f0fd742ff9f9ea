#include "launch/order.hpp"

#include <cstdio>
#include <mutex>
#include <set>

#include "kernel_table.hpp"
#include "marshal/resident_upload.hpp"
#include "marshal/uses.hpp"

namespace inlay::runtime {
namespace {

std::string findFailedCondition(const Snapshot& snapshot) {
  if (snapshot.kernel->conditions.empty()) return "";
  Scratch<const std::byte*> images;
  auto image = snapshot.parameters.begin();
  for (const glue::Argument& argument : snapshot.kernel->arguments)
    images.push_back(reachesDevice(argument) ? &snapshot.bytes[*image++] : nullptr);
  for (const glue::Condition& condition : snapshot.kernel->conditions) {
    if (condition.holds == nullptr) return "see the remark that came when it was transpiled";
    if (!condition.holds(images.data())) return condition.text;
  }
  return "";
}

}  // namespace

bool mustRunInOrder(const Snapshot& snapshot) {
  std::string reason = findOverlap(snapshot);
  for (const auto& resident : snapshot.residents) {
    if (reason.empty() && resident != nullptr) reason = resident->overlap;
  }
  if (reason.empty()) reason = findFailedCondition(snapshot);
  if (reason.empty()) return false;
  static std::mutex mutex;
  // Never destroyed: static destructors may still launch.
  static auto* const reported = new std::set<const glue::Kernel*>;
  if (const std::scoped_lock lock(mutex); reported->insert(snapshot.kernel).second) {
    std::fprintf(stderr, "inlay: note: one thread runs '%s', whose iterations might conflict: %s\n",
                 snapshot.entry->name, reason.c_str());
  }
  return true;
}

}  // namespace inlay::runtime
