// The launch runs first, because what it changes is known and can be undone for the ordinary call.
#include "inlay/verify.hpp"

#include <algorithm>
#include <cstring>
#include <ostream>
#include <vector>

#include "fork.hpp"
#include "inlay/error.hpp"
#include "inlay/random.hpp"
#include "launch/invocation.hpp"
#include "launch/registry.hpp"
#include "marshal/comparison.hpp"
#include "marshal/leaves.hpp"
#include "marshal/paths.hpp"
#include "marshal/reshaping.hpp"
#include "marshal/residents.hpp"
#include "marshal/selection.hpp"

namespace inlay::detail {
namespace {

using namespace runtime;

/// Plain host data that the kernel reads or writes: a plain range, or one leaf of another.
struct Data {
  const std::byte* host;
  const glue::Layout* element;
  std::size_t count;
  RangeId range;
  std::size_t offset = 0;  // as in a Place

  std::size_t size() const { return count * element->deviceSize; }
};

/// Both runs use the host's objects, so a Resident's are walked like any others.
std::vector<HostArgument> valuesOf(const glue::EntryPoint& entry, std::span<const HostArgument> arguments) {
  std::vector<HostArgument> values(arguments.begin(), arguments.end());
  for (HostArgument& value : values) {
    if (value.given != HostArgument::Given::Value && value.given != HostArgument::Given::RangeForPointer)
      throw Error("inlay::verify cannot take a Buffer, since the ordinary call needs host memory");
    value.resident = nullptr;
  }
  for (const auto addressOfGlobal : entry.globals) values.push_back({addressOfGlobal()});
  return values;
}

Snapshot snapshotOf(const glue::EntryPoint& entry, std::span<const HostArgument> arguments) {
  std::vector<HostArgument> values = valuesOf(entry, arguments);
  Snapshot snapshot = selectKernel(entry, values);
  rejectResidentOverlaps(snapshot);
  return snapshot;
}

/// Leaves out what an argument passed by value owns, of which each run has its own copy.
std::vector<Data> commonData(const Snapshot& launch, const Snapshot& call) {
  std::vector<const std::byte*> common;
  common.reserve(call.ranges.size());
  for (const Range& range : call.ranges) common.push_back(range.host);
  std::ranges::sort(common);

  std::vector<Data> data;
  for (RangeId id = 0; id < launch.ranges.size(); ++id) {
    const Range& range = launch.ranges[id];
    if (range.deviceSize() == 0 || !std::ranges::binary_search(common, range.host)) continue;
    if (range.host == static_cast<const void*>(&randomStream))
      continue;  // a launch moves it on in its own way
    if (range.isPlain()) {
      data.push_back({range.host, range.element, range.count, id});
      continue;
    }
    forEachLeaf(launch, range, [&](const Leaf& leaf) {
      if (!leaf.isConstant()) data.push_back({leaf.host, leaf.layout, 1, id, leaf.offset});
    });
  }
  return data;
}

/// All that a run depends on or leaves behind.
class State {
 public:
  explicit State(std::span<const Data> data) : data_(data), stream_(randomStream) {
    for (const Data& part : data) bytes_.insert(bytes_.end(), part.host, part.host + part.size());
  }

  /// From now on, leaves alone what may no longer exist.
  void leaveOut(const Reshaping& reshaping) { reshaping_ = &reshaping; }

  /// Gives each part with its saved bytes.
  template <class Visitor>
  void forEach(const Visitor& visit) const {
    const std::byte* saved = bytes_.data();
    for (const Data& part : data_) {
      if (reshaping_ == nullptr || !reshaping_->mayBeFreed(part.host, part.size())) visit(part, saved);
      saved += part.size();
    }
  }

  // What has not changed may be in read-only memory.
  void restore() const {
    forEach([](const Data& part, const std::byte* saved) {
      if (std::memcmp(part.host, saved, part.size()) != 0)
        std::memcpy(const_cast<std::byte*>(part.host), saved, part.size());
    });
    randomStream = stream_;
  }

 private:
  std::span<const Data> data_;
  const Reshaping* reshaping_ = nullptr;
  RandomStream stream_;
  std::vector<std::byte> bytes_;
};

/// What went wrong, if anything.
template <class Run>
std::optional<std::string> attempt(const Run& run) {
  try {
    run();
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception that is not a std::exception";
  }
  return std::nullopt;
}

std::string nameOf(const Snapshot& snapshot, const Data& data, std::size_t index) {
  const Range& range = snapshot.ranges[data.range];
  if (!range.isPlain()) return spellWithIndices(snapshot, {data.range, data.offset});
  return spellWithIndices(snapshot, writerOf(snapshot, data.range)) +
         (range.listed ? "[" + std::to_string(index) + "]" : "");
}

Report reportFailures(const std::string& subject, const std::optional<std::string>& call,
                      const std::optional<std::string>& launch) {
  return {.message = subject + (call && launch ? " both failed" : " differ") + "\n  the ordinary call " +
                     (call ? "threw: " + *call : "returned") + "\n  the launch " +
                     (launch ? "failed: " + *launch : "succeeded")};
}

Report reportValues(const std::string& subject, const Comparison& comparison) {
  const std::string values =
      std::to_string(comparison.values()) + (comparison.values() == 1 ? " value" : " values");
  if (comparison.differences() == 0) return {.agrees = true, .message = subject + " agree in " + values};
  return {.differences = comparison.differences(),
          .message = subject + " differ in " + std::to_string(comparison.differences()) + " of " + values +
                     "\n  " + comparison.first()};
}

/// Where C++ lets two compilers differ.
std::string excusesFor(const glue::Kernel& kernel, const std::string& overflow) {
  std::string text;
  if (!overflow.empty()) text += "\na signed overflow, which C++ leaves undefined, happened at " + overflow;
  if (!kernel.unsequenced.empty())
    text += "\nC++ leaves open the order of arguments, and one may change what another uses at:";
  for (const char* place : kernel.unsequenced) text.append("\n  ").append(place);
  return text;
}

std::string notesOn(const glue::Kernel& kernel) {
  std::string text;
  if (kernel.needsGrid) text += "\nevery thread of the Grid runs the kernel, but the ordinary call runs once";
  if (!kernel.substitutions.empty()) text += "\nin effect on the device:";
  for (const char* substitution : kernel.substitutions) text.append("\n  ").append(substitution);
  return text;
}

}  // namespace

Report verify(const Runs& runs, const Tolerance& tolerance) {
  const runtime::DelayFork delay;
  const glue::EntryPoint& entry = findEntryPoint(runs.key);
  const Snapshot snapshot = snapshotOf(entry, runs.launchArguments);
  const std::vector<Data> data = commonData(snapshot, snapshotOf(entry, runs.callArguments));
  std::vector<std::byte> launchResult(runs.resultSize);
  std::vector<std::byte> callResult(runs.resultSize);

  const State before(data);
  std::string overflow;
  const auto launchFailure = attempt([&] {
    Scratch<HostArgument> arguments(runs.launchArguments.begin(), runs.launchArguments.end());
    if (const Specialization* kernel = runs.specialized)
      arguments = kernel->withLeading(runs.launchArguments.subspan(kernel->leadingCount()));
    Invocation invocation(runs.key, runs.grid, arguments, runs.resultSize, {}, device().isHost());
    invocation.run(nullptr, launchResult);
    for (const HostArgument& argument : arguments) {
      if (argument.resident != nullptr) download(*argument.resident);
    }
    overflow = invocation.overflow();
  });
  advance_random_stream();
  State launched(data);
  const auto walk = [&] {
    return takeChecks(entry, *snapshot.kernel, valuesOf(entry, runs.launchArguments));
  };
  const Snapshot afterLaunch = walk();
  before.restore();
  const auto callFailure = attempt([&] { runs.call(runs.callArguments, callResult.data()); });
  const Reshaping reshaping(afterLaunch, walk());
  launched.leaveOut(reshaping);

  const std::string subject = "the ordinary call and the launch of '" + std::string(entry.name) + "'";
  Report report;
  if (launchFailure || callFailure) {
    report = reportFailures(subject, callFailure, launchFailure);
  } else if (reshaping.first()) {
    report = {.differences = 1,
              .message = subject + " differ\n  " + *reshaping.first() +
                         " has another size, or leads elsewhere, after the ordinary call"};
  } else {
    Comparison comparison(tolerance);
    launched.forEach([&](const Data& part, const std::byte* saved) {
      // The ordinary call may write what the kernel only reads, in code that is ignored or replaced.
      if (!snapshot.comesBack(part.range) && std::memcmp(part.host, saved, part.size()) == 0) return;
      comparison.add(part.element->contents, part.element->deviceSize, part.count, part.host, saved,
                     [&](std::size_t index) { return nameOf(snapshot, part, index); });
    });
    comparison.add(snapshot.kernel->result, runs.resultSize, runs.resultSize != 0 ? 1 : 0, callResult.data(),
                   launchResult.data(), [&](std::size_t) { return std::string(entry.name) + "()"; });
    report = reportValues(subject, comparison);
  }
  launched.restore();
  if (!report.agrees) report.message += excusesFor(*snapshot.kernel, overflow);
  report.message += notesOn(*snapshot.kernel);
  return report;
}

}  // namespace inlay::detail

std::ostream& inlay::operator<<(std::ostream& stream, const Report& report) {
  return stream << report.message;
}
