#include "specialise/specialised_code.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>

#include "kernel_table.hpp"
#include "launch/registry.hpp"

namespace inlay::runtime {
namespace {

constexpr std::size_t kMostIdle = 32;

struct KnownCode {
  std::mutex mutex;
  std::multimap<std::pair<const glue::Kernel*, std::size_t>, std::weak_ptr<const SpecialisedCode>> byHash;
  std::deque<std::shared_ptr<const SpecialisedCode>> recent;
};

std::vector<const char*> pointersTo(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers;
  std::ranges::transform(texts, std::back_inserter(pointers), &std::string::c_str);
  return pointers;
}

}  // namespace

std::shared_ptr<const SpecialisedCode> SpecialisedCode::obtain(const glue::EntryPoint& entry,
                                                               const glue::Kernel& generic,
                                                               std::size_t leading, SpecialisedKernel made) {
  // Never destroyed: the device may be gone by then.
  static auto* const known = new KnownCode;
  const std::pair key(&generic, std::hash<std::string>()(made.text));
  std::shared_ptr<const SpecialisedCode> oldest;  // it is unloaded after the lock has been released
  const std::scoped_lock lock(known->mutex);
  std::shared_ptr<const SpecialisedCode> code;
  for (auto [same, end] = known->byHash.equal_range(key); same != end && code == nullptr; ++same) {
    code = same->second.lock();
    if (code != nullptr && code->text() != made.text) code.reset();
  }
  if (code == nullptr) {
    std::erase_if(known->byHash, [](const auto& other) { return other.second.expired(); });
    code = std::make_shared<SpecialisedCode>(entry, generic, leading, std::move(made));
    known->byHash.emplace(key, code);
  }
  std::erase(known->recent, code);
  known->recent.push_front(code);
  if (known->recent.size() > kMostIdle) {
    oldest = std::move(known->recent.back());
    known->recent.pop_back();
  }
  return code;
}

SpecialisedCode::SpecialisedCode(const glue::EntryPoint& entry, const glue::Kernel& generic,
                                 std::size_t leading, SpecialisedKernel made)
    : made_(std::move(made)),
      name_(made_.facts.symbol + ".specialized.cu"),
      failures_(pointersTo(made_.failures)),
      loops_(pointersTo(made_.facts.loops)),
      table_{.hostSize = made_.table.size(), .deviceSize = made_.table.size()},
      arguments_(generic.arguments.begin(), generic.arguments.end()),
      module_(*entry.module),
      kernel_(generic),
      entry_{entry.name, &module_, {&kernel_, 1}} {
  for (const BarrierLines& barrier : made_.barriers)
    barriers_.push_back({barrier.first, barrier.last, barrier.place.c_str()});
  module_.name = module_.originalName = name_.c_str();
  module_.text = module_.wholeText = made_.text;
  module_.failures = failures_;
  module_.barriers = barriers_;
  module_.isSpecialised = true;

  describeArguments(leading);
  const CodeFacts& facts = made_.facts;
  kernel_.symbol = facts.symbol.c_str();
  kernel_.arguments = arguments_;
  kernel_.parallel = facts.parallel;
  kernel_.canFail = facts.canFail;
  kernel_.sharedBytes = facts.sharedBytes;
  kernel_.loops = loops_;
  kernel_.frameSize = facts.frameSize;
  kernel_.recursionLimit = facts.recursionLimit;
  kernel_.textBegin = kernel_.textEnd = 0;
  kernel_.sequencing = facts.sequencing;
  kernel_.queued = facts.queued;
  kernel_.omitted = facts.omitted;
  kernel_.counted = facts.counted;
  kernel_.takesGraph = facts.takesGraph;
  kernel_.inWarps = facts.inWarps;
  kernel_.grain = made_.hasChecks ? generic.grain : 0;
  kernel_.prints = facts.prints;
  kernel_.takesGroups = facts.takesGroups;
  kernel_.restricts = false;
}

void SpecialisedCode::describeArguments(std::size_t leading) {
  auto constant = made_.constants.begin();
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    glue::Argument& argument = arguments_[i];
    if (argument.symbol != nullptr) argument.symbol = (constant++)->c_str();
    if (i < leading || (argument.symbol != nullptr && *argument.symbol == '\0')) argument.layout = nullptr;
  }
  arguments_.push_back({"values", &table_, false, made_.tableName.c_str()});
}

SpecialisedCode::~SpecialisedCode() { unloadKernel(kernel_); }

}  // namespace inlay::runtime
