#include "marshal/matching.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <mutex>
#include <shared_mutex>

#include "type_name.hpp"

namespace inlay::runtime {
namespace {

/// GCC gives a constructor or a destructor another number in the name of a class that is local to it.
std::string asClangMangles(const char* mangled) {
  std::string name = mangled;
  for (std::size_t i = 1; i < name.size(); ++i) {
    if (name[i] != '4' || (name[i - 1] != 'C' && name[i - 1] != 'D')) continue;
    name[i] = '1';
    if (typeName(name.c_str()) != typeName(mangled)) name[i] = '4';  // part of an identifier
  }
  return name;
}

/// Whether the lambda with this type_info or function has the identity `name`.
template <class Identify>
bool isLambda(const void* key, const char* name, const Identify& identify) {
  struct Identities {
    std::shared_mutex mutex;
    std::map<const void*, std::string> byKey;
  };
  // Never destroyed: static destructors may still launch.
  static auto* const known = new Identities;
  {
    const std::shared_lock lock(known->mutex);
    if (const auto found = known->byKey.find(key); found != known->byKey.end()) return found->second == name;
  }
  const std::string identity = identify();
  if (identity.empty()) return false;  // not kept: it may yet be noted, or its library unloaded
  const std::scoped_lock lock(known->mutex);
  return known->byKey.try_emplace(key, identity).first->second == name;
}

bool isClass(const glue::HostType& bound, const std::type_info& type) {
  // A std::function's pointer to a noexcept function counts as an ordinary one.
  if (const std::string_view live = type.name(); live.starts_with("PDoF"))
    return "P" + std::string(live.substr(3)) == (bound.type != nullptr ? bound.type->name() : bound.name);
  if (bound.type != nullptr) return bound.internal ? &type == bound.type : type == *bound.type;
  return std::strcmp(type.name(), bound.name) == 0 || isLambda(&type, bound.name, [&] {
           std::string identity = glue::identityOf(type);
           if (identity == type.name()) identity = asClangMangles(type.name());
           return identity != type.name() ? identity : "";
         });
}

bool isFunction(const glue::HostType* bound, glue::FunctionAddress function) {
  if (bound == nullptr) return function == nullptr;
  if (function == nullptr) return false;
  if (bound->address != nullptr) return bound->address() == function;
  return isLambda(reinterpret_cast<const void*>(function), bound->name,
                  [&] { return glue::lambdaAt(function); });
}

template <class Predicate>
const glue::Case* findCase(const glue::Layout& layout, const Predicate& matches) {
  const auto found = std::ranges::find_if(layout.cases, matches, &glue::Case::bound);
  return found != layout.cases.end() ? &*found : nullptr;
}

}  // namespace

glue::FunctionAddress functionAt(const void* value) {
  glue::FunctionAddress function = nullptr;
  std::memcpy(static_cast<void*>(&function), value, sizeof(function));
  return function;
}

template <class Find>
const void* Matcher::recall(const glue::Layout& layout, const void* live, const Find& find) {
  constexpr unsigned kBits = 7;
  if (answers_.empty()) answers_.resize(std::size_t{1} << kBits);
  const auto key = reinterpret_cast<std::uintptr_t>(&layout) * 31 + reinterpret_cast<std::uintptr_t>(live);
  Answer& answer = answers_[key * 0x9E3779B97F4A7C15 >> (64 - kBits)];
  if (answer.layout != &layout || answer.live != live) answer = {&layout, live, find()};
  return answer.match;
}

bool Matcher::isBound(const glue::Layout& layout, const std::type_info* type) {
  if (layout.bound == nullptr || type == nullptr || layout.bound->type == type) return true;
  return recall(layout, type, [&] { return isClass(*layout.bound, *type) ? layout.bound : nullptr; }) !=
         nullptr;
}

const glue::Case* Matcher::caseOf(const glue::Layout& set, const std::type_info* type) {
  if (type == nullptr) return nullptr;
  return static_cast<const glue::Case*>(recall(set, type, [&] {
    return findCase(set, [&](const glue::HostType* bound) { return isClass(*bound, *type); });
  }));
}

const glue::Case* Matcher::caseOf(const glue::Layout& choice, glue::FunctionAddress function) {
  return static_cast<const glue::Case*>(recall(choice, reinterpret_cast<const void*>(function), [&] {
    return findCase(choice, [&](const glue::HostType* bound) { return isFunction(bound, function); });
  }));
}

}  // namespace inlay::runtime
