#include "registry.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <tuple>
#include <vector>

#include "inlay/error.hpp"
#include "shared_library.hpp"
#include "type_name.hpp"

namespace inlay::runtime {
namespace {

using Key = std::tuple<std::array<unsigned char, sizeof(glue::EntryKey::address)>, std::string_view,
                       const std::type_info*>;

Key comparable(const glue::EntryKey& key) {
  // A pointer to a virtual member is only a slot number, so classes of the same name in two anonymous
  // namespaces must be told apart by the address of their type_info.
  const std::string_view name = key.type->name();
  return {std::to_array(key.address), name,
          name.find("_GLOBAL__N_") != std::string_view::npos ? key.type : nullptr};
}

struct Registry {
  std::shared_mutex tables;  // guards both maps
  std::map<Key, const glue::EntryPoint*> entries;
  std::map<const glue::EntryPoint*, std::shared_ptr<Program>> programs;  // null until compiled

  std::mutex compiling;  // apart from `tables`, so that compiled kernels launch meanwhile
};

Registry& registry() {
  // Never destroyed: static destructors may still launch.
  static auto* const instance = new Registry;
  return *instance;
}

Program* loadedProgram(const glue::EntryPoint& entry) {
  const std::shared_lock lock(registry().tables);
  return registry().programs.at(&entry).get();
}

std::vector<const glue::EntryPoint*> entriesAwaiting(const glue::Module& module) {
  const std::shared_lock lock(registry().tables);
  std::vector<const glue::EntryPoint*> entries;
  for (const auto& [entry, program] : registry().programs) {
    if (entry->module == &module && program == nullptr) entries.push_back(entry);
  }
  return entries;
}

/// Sorted by symbol, since the order reaches the cache's key.
std::vector<const glue::Kernel*> kernelsOf(const std::vector<const glue::EntryPoint*>& entries) {
  std::vector<const glue::Kernel*> kernels;
  for (const glue::EntryPoint* entry : entries) {
    for (const glue::Kernel& kernel : entry->kernels) kernels.push_back(&kernel);
  }
  const auto symbol = [](const glue::Kernel* kernel) { return std::string_view(kernel->symbol); };
  std::ranges::sort(kernels, {}, symbol);
  kernels.erase(std::ranges::unique(kernels, {}, symbol).begin(), kernels.end());
  return kernels;
}

}  // namespace

const glue::EntryPoint& findEntryPoint(const glue::EntryKey& key) {
  const std::shared_lock lock(registry().tables);
  const auto found = registry().entries.find(comparable(key));
  if (found != registry().entries.end()) return *found->second;
  throw Error("the launched function, of type '" + typeName(*key.type) +
              "', has no kernel; mark it INLAY_ENTRY_POINT and list its source in inlay_add_kernels");
}

std::vector<const glue::EntryPoint*> registeredEntryPoints() {
  const std::shared_lock lock(registry().tables);
  std::vector<const glue::EntryPoint*> entries;
  for (const auto& [entry, program] : registry().programs) entries.push_back(entry);
  return entries;
}

Program& programOf(const glue::EntryPoint& entry) {
  if (Program* program = loadedProgram(entry)) return *program;
  const std::scoped_lock compiling(registry().compiling);
  if (Program* program = loadedProgram(entry)) return *program;

  const std::vector<const glue::EntryPoint*> entries = entriesAwaiting(*entry.module);
  const std::shared_ptr<Program> program = device().load(*entry.module, kernelsOf(entries));
  const std::scoped_lock lock(registry().tables);
  for (const glue::EntryPoint* served : entries) registry().programs[served] = program;
  return *program;
}

}  // namespace inlay::runtime

void inlay::glue::registerEntryPoint(const EntryKey& key, const EntryPoint& entry) {
  runtime::keepLoaded(&entry);
  runtime::Registry& registry = runtime::registry();
  const std::scoped_lock lock(registry.tables);
  if (registry.entries.try_emplace(runtime::comparable(key), &entry).second)
    registry.programs.try_emplace(&entry);
}
