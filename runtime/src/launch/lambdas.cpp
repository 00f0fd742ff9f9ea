// The lambdas that glue has noted.
#include <map>
#include <mutex>
#include <typeindex>

#include "inlay/lambda.hpp"
#include "shared_library.hpp"

namespace inlay::glue {
namespace {

using Identity = std::string (*)();

struct Lambdas {
  std::mutex mutex;
  std::map<std::type_index, Identity> byType;
  std::map<FunctionAddress, Identity> byAddress;
};

Lambdas& lambdas() {
  // Never destroyed: static destructors may still launch.
  static auto* const instance = new Lambdas;
  return *instance;
}

// The caller runs it without the lock, since a lambda's identity may hold another's.
template <class Key>
Identity find(const std::map<Key, Identity>& table, const Key& key) {
  const std::scoped_lock lock(lambdas().mutex);
  const auto found = table.find(key);
  return found != table.end() ? found->second : nullptr;
}

}  // namespace

void noteLambda(const std::type_info& type, FunctionAddress address, Identity identity) {
  runtime::keepLoaded(&type);
  const std::scoped_lock lock(lambdas().mutex);
  lambdas().byType[type] = identity;
  if (address != nullptr) lambdas().byAddress[address] = identity;
}

std::string identityOf(const std::type_info& type) {
  const Identity identity = find(lambdas().byType, std::type_index(type));
  return identity != nullptr ? identity() : type.name();
}

std::string lambdaAt(FunctionAddress address) {
  const Identity identity = find(lambdas().byAddress, address);
  return identity != nullptr ? identity() : "";
}

}  // namespace inlay::glue
