#include "launch/registry.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <set>
#include <shared_mutex>
#include <tuple>
#include <vector>

#include "compile/trimmed_module.hpp"
#include "fork.hpp"
#include "inlay/error.hpp"
#include "shared_library.hpp"
#include "supplied/completed_module.hpp"
#include "timing.hpp"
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

using Kernels = std::vector<const glue::Kernel*>;

/// A program, and the text that it was made from.
struct Compilation {
  std::unique_ptr<TrimmedModule> trimmed;
  std::unique_ptr<supplied::CompletedModule> completed;  // if it has supplied bodies
  std::unique_ptr<Program> program;

  const glue::Module& module() const {
    return completed != nullptr ? completed->module() : trimmed->module();
  }
};

struct LoadedKey {
  const glue::Kernel* kernel;
  std::vector<supplied::Text> texts = {};
  Build build = Build::Plain;

  bool operator<(const LoadedKey& other) const {
    return std::tie(kernel, texts, build) < std::tie(other.kernel, other.texts, other.build);
  }
};

/// The entry points for one function, by their libraries, in the order of their loading.
using Offers = std::vector<std::pair<const void*, const glue::EntryPoint*>>;

/// The launching library's own, or else the first.
const glue::EntryPoint* choose(const Offers& offers, const void* library) {
  const auto own = std::ranges::find(offers, library, &Offers::value_type::first);
  return (own != offers.end() ? *own : offers.front()).second;
}

struct Registry {
  std::shared_mutex tables;  // guards the next five
  std::map<Key, Offers> entries;
  std::map<std::string, Offers, std::less<>> identities;  // an offer is null if it is ambiguous
  std::set<const glue::EntryPoint*> known;
  std::map<LoadedKey, std::unique_ptr<LoadedKernel>> loaded;
  std::vector<Source> sources;

  std::mutex compiling;  // apart from `tables`, so that loaded kernels launch meanwhile
  std::map<LoadedKey, std::shared_ptr<Compilation>> compilations;
};

Registry& registry() {
  // Never destroyed: static destructors may still launch.
  static auto* const instance = new Registry;
  return *instance;
}

Kernels kernelsOf(const glue::Module& module) {
  const std::shared_lock lock(registry().tables);
  Kernels kernels;
  for (const glue::EntryPoint* entry : registry().known) {
    if (entry->module != &module) continue;
    for (const glue::Kernel& kernel : entry->kernels) kernels.push_back(&kernel);
  }
  return kernels;
}

/// Sorted by symbol, since the order reaches the cache's key.
Kernels distinct(Kernels kernels) {
  const auto symbol = [](const glue::Kernel* kernel) { return std::string_view(kernel->symbol); };
  std::ranges::sort(kernels, {}, symbol);
  kernels.erase(std::ranges::unique(kernels, {}, symbol).begin(), kernels.end());
  return kernels;
}

/// The kernels that one compilation serves: those of the same variant, and those that cannot be left out.
Kernels companionsOf(const LoadedKey& key, Kernels all) {
  const glue::Kernel& kernel = *key.kernel;
  if (!kernel.supplied.empty()) return {&kernel};
  std::erase_if(all, [&](const glue::Kernel* other) {
    const bool isLeftOut = other->textEnd != 0 && std::string_view(other->variant) != kernel.variant;
    return isLeftOut || !other->supplied.empty() || registry().compilations.contains({other, {}, key.build});
  });
  return all;
}

void compile(const glue::Module& module, const LoadedKey& key) {
  const Kernels all = module.isSpecialised ? Kernels{key.kernel} : kernelsOf(module);
  const Kernels served = companionsOf(key, all);
  const auto made = std::make_shared<Compilation>();
  glue::Module variant = module;
  variant.isWatched = key.build == Build::Watched;
  variant.mayOverlap = key.build == Build::ForOverlaps;
  made->trimmed = std::make_unique<TrimmedModule>(variant, all, served);
  if (!key.texts.empty())
    made->completed = std::make_unique<supplied::CompletedModule>(made->trimmed->module(), key.texts);
  Source source{&made->module(), distinct(served)};
  Timing::noteCode(Timing::Code::Precompiled);  // unless the cache is asked
  try {
    made->program = device().load(*source.module, source.kernels);
  } catch (const CompileError& error) {
    if (made->completed != nullptr) made->completed->blameText(error);
    throw;
  }
  for (const glue::Kernel* kernel : served) registry().compilations[{kernel, key.texts, key.build}] = made;
  const std::scoped_lock lock(registry().tables);
  registry().sources.push_back(std::move(source));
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

LoadedKernel* findLoaded(const LoadedKey& key) {
  const std::shared_lock lock(registry().tables);
  const auto found = registry().loaded.find(key);
  return found != registry().loaded.end() ? found->second.get() : nullptr;
}

}  // namespace

const glue::EntryPoint& findEntryPoint(const glue::EntryKey& key) {
  const std::shared_lock lock(registry().tables);
  if (key.type != nullptr) {
    const auto found = registry().entries.find(comparable(key));
    if (found != registry().entries.end()) return *choose(found->second, key.library);
  }
  if (key.identity == nullptr) {
    throw Error("the launched function, of type '" + typeName(*key.type) +
                "', has no kernel; mark it INLAY_ENTRY_POINT and list its source in inlay_add_kernels, and "
                "do not leave it out with --entry");
  }
  const auto found = registry().identities.find(key.identity);
  if (found == registry().identities.end()) {
    throw Error(
        "this inlay::map or inlay::reduce has no kernel; the call must be in a source listed in "
        "inlay_add_kernels or in a header that one includes, and a capturing lambda must be written in such "
        "a source as the argument, or else be replaced with a named functor; --entry leaves these kernels "
        "out too");
  }
  const glue::EntryPoint* entry = choose(found->second, key.library);
  if (entry == nullptr) {
    throw Error("this inlay::map or inlay::reduce is ambiguous: two kernels were made for '" + found->first +
                "', as happens when two local classes have the same name; move the class to namespace scope, "
                "under a name of its own");
  }
  return *entry;
}

std::vector<Source> loadedSources() {
  const std::shared_lock lock(registry().tables);
  return registry().sources;
}

LoadedKernel::LoadedKernel(Program& program, const glue::Kernel& kernel)
    : launchable(program.prepare(kernel)), phases(kernel) {}

LoadedKernel& loadKernel(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                         std::span<const Body> bodies, Build build) {
  rejectStrayBodies(entry, bodies);
  const LoadedKey key{&kernel, textsFor(entry, kernel, bodies), build};
  if (LoadedKernel* loaded = findLoaded(key)) return *loaded;
  const std::scoped_lock compiling(registry().compiling);
  if (LoadedKernel* loaded = findLoaded(key)) return *loaded;

  if (!registry().compilations.contains(key)) compile(*entry.module, key);
  auto loaded = std::make_unique<LoadedKernel>(*registry().compilations.at(key)->program, kernel);
  const std::scoped_lock lock(registry().tables);
  return *registry().loaded.emplace(key, std::move(loaded)).first->second;
}

void unloadKernel(const glue::Kernel& kernel) {
  const DelayFork delay;
  const std::scoped_lock lock(registry().compiling, registry().tables);
  const auto isOwn = [&](const auto& entry) { return entry.first.kernel == &kernel; };
  std::erase_if(registry().loaded, isOwn);
  std::erase_if(registry().sources, [&](const Source& source) { return source.kernels[0] == &kernel; });
  std::erase_if(registry().compilations, isOwn);
}

}  // namespace inlay::runtime

void inlay::glue::registerEntryPoint(const EntryKey& key, const EntryPoint& entry) {
  runtime::keepLoaded(&entry);
  runtime::Registry& registry = runtime::registry();
  const std::scoped_lock lock(registry.tables);
  registry.entries[runtime::comparable(key)].emplace_back(key.library, &entry);
  registry.known.insert(&entry);
}

void inlay::glue::registerEntryPoint(const char* identity, const EntryPoint& entry, const void* library) {
  runtime::keepLoaded(&entry);
  runtime::Registry& registry = runtime::registry();
  const std::scoped_lock lock(registry.tables);
  runtime::Offers& offers = registry.identities[identity];
  const auto own = std::ranges::find(offers, library, &runtime::Offers::value_type::first);
  if (own == offers.end()) {
    offers.emplace_back(library, &entry);
  } else if (own->second != &entry) {
    own->second = nullptr;
  }
  registry.known.insert(&entry);
}
