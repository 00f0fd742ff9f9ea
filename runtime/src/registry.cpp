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
#include "supplied/completed_module.hpp"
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

/// A program with supplied bodies.
struct Completed {
  std::unique_ptr<supplied::CompletedModule> module;
  std::unique_ptr<Program> program;
};

using CompletedKey = std::pair<const glue::Kernel*, std::vector<supplied::Text>>;

struct Registry {
  std::shared_mutex tables;  // guards all but `compiling`
  std::map<Key, const glue::EntryPoint*> entries;
  std::map<std::string, const glue::EntryPoint*, std::less<>> identities;  // null if ambiguous
  std::map<const glue::EntryPoint*, std::shared_ptr<Program>> programs;    // null until compiled
  std::map<CompletedKey, Completed> completed;
  std::vector<Source> sources;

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

std::unique_ptr<Program> load(Source source) {
  std::unique_ptr<Program> program = device().load(*source.module, source.kernels);
  const std::scoped_lock lock(registry().tables);
  registry().sources.push_back(std::move(source));
  return program;
}

bool supplies(const Body& body, const glue::SuppliedFunction& function) {
  return comparable(body.function) == comparable(function.key());
}

void rejectStrayBodies(const glue::EntryPoint& entry, std::span<const Body> bodies) {
  for (const Body& body : bodies) {
    const auto calls = [&](const glue::Kernel& kernel) {
      return std::ranges::any_of(kernel.supplied,
                                 [&](const auto& function) { return supplies(body, function); });
    };
    if (std::ranges::any_of(entry.kernels, calls)) continue;
    throw Error("a body was supplied for a function of type '" + typeName(*body.function.type) + "', but '" +
                entry.name + "' does not call that function, or it is not marked INLAY_SUPPLIED_FUNCTION");
  }
}

std::vector<supplied::Text> textsFor(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                                     std::span<const Body> bodies) {
  std::vector<supplied::Text> texts;
  for (const glue::SuppliedFunction& function : kernel.supplied) {
    const std::string name = function.name;
    const auto isFor = [&](const Body& body) { return supplies(body, function); };
    const auto body = std::ranges::find_if(bodies, isFor);
    if (body == bodies.end()) {
      throw Error("'" + std::string(entry.name) + "' calls '" + name +
                  "', whose body each launch must supply: inlay::launch<" + entry.name +
                  ">.with(inlay::body<" + name + ">(text))(...)");
    }
    if (std::ranges::count_if(bodies, isFor) > 1)
      throw Error("more than one body was supplied for '" + name + "'");
    texts.push_back({&function, body->text, body->isExpression});
  }
  return texts;
}

Program* loadedProgram(const CompletedKey& key) {
  const std::shared_lock lock(registry().tables);
  const auto found = registry().completed.find(key);
  return found != registry().completed.end() ? found->second.program.get() : nullptr;
}

Program& completedProgram(const glue::Module& module, const CompletedKey& key) {
  if (Program* program = loadedProgram(key)) return *program;
  const std::scoped_lock compiling(registry().compiling);
  if (Program* program = loadedProgram(key)) return *program;

  Completed completed{std::make_unique<supplied::CompletedModule>(module, key.second), nullptr};
  try {
    completed.program = load({&completed.module->module(), {key.first}});
  } catch (const CompileError& error) {
    completed.module->blameText(error);
    throw;
  }
  const std::scoped_lock lock(registry().tables);
  return *registry().completed.emplace(key, std::move(completed)).first->second.program;
}

}  // namespace

const glue::EntryPoint& findEntryPoint(const glue::EntryKey& key) {
  const std::shared_lock lock(registry().tables);
  if (key.type != nullptr) {
    const auto found = registry().entries.find(comparable(key));
    if (found != registry().entries.end()) return *found->second;
  }
  if (key.identity == nullptr) {
    throw Error("the launched function, of type '" + typeName(*key.type) +
                "', has no kernel; mark it INLAY_ENTRY_POINT and list its source in inlay_add_kernels");
  }
  const auto found = registry().identities.find(key.identity);
  if (found == registry().identities.end()) {
    throw Error(
        "this inlay::map or inlay::reduce has no kernel; the call must be in a source listed in "
        "inlay_add_kernels, and a capturing lambda must be written there as the argument; or else pass a "
        "named "
        "functor, which works everywhere");
  }
  if (found->second == nullptr) {
    throw Error("this inlay::map or inlay::reduce is ambiguous: two kernels were made for '" + found->first +
                "', as happens when two local classes have the same name; move the class to namespace scope, "
                "under a name of its own");
  }
  return *found->second;
}

std::vector<Source> loadedSources() {
  const std::shared_lock lock(registry().tables);
  return registry().sources;
}

Program& programOf(const glue::EntryPoint& entry, const glue::Kernel& kernel, std::span<const Body> bodies) {
  rejectStrayBodies(entry, bodies);
  if (!kernel.supplied.empty())
    return completedProgram(*entry.module, {&kernel, textsFor(entry, kernel, bodies)});

  if (Program* program = loadedProgram(entry)) return *program;
  const std::scoped_lock compiling(registry().compiling);
  if (Program* program = loadedProgram(entry)) return *program;

  const std::vector<const glue::EntryPoint*> entries = entriesAwaiting(*entry.module);
  const std::shared_ptr<Program> program = load({entry.module, kernelsOf(entries)});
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

void inlay::glue::registerEntryPoint(const char* identity, const EntryPoint& entry) {
  runtime::keepLoaded(&entry);
  runtime::Registry& registry = runtime::registry();
  const std::scoped_lock lock(registry.tables);
  const EntryPoint*& known = registry.identities.try_emplace(identity, &entry).first->second;
  if (known != &entry) known = nullptr;
  registry.programs.try_emplace(&entry);
}
