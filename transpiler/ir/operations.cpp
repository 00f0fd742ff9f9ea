#include "ir/operations.hpp"

#include <map>

#include "support/text.hpp"

namespace inlay {
namespace {

class Table {
 public:
  Table() {
    addMath(Effect::None,
            "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 fmod j0 j1 "
            "lgamma "
            "log log10 log1p log2 pow remainder sin sinh tan tanh tgamma y0 y1");
    for (auto& [spelling, operation] : bySpelling) operation.isLong = true;
    addMath(Effect::None,
            "ceil copysign fabs fdim floor fma fmax fmin hypot ilogb ldexp llrint llround logb lrint lround "
            "nearbyint nextafter rint round scalbln scalbn sqrt trunc");
    for (const std::string name : {"jn", "yn"}) {
      add(Effect::None, name + " " + name + "f");
      for (const char* suffix : {"", "l"}) addAs(Effect::None, name + suffix, "inlay_" + name);
      addAs(Effect::None, name + "f", "inlay_" + name + "f");
    }
    add(Effect::None, "__fmul_rn __dmul_rn inlay_widen_half inlay_round_to_half");
    addMath(Effect::Outputs, "frexp modf remquo sincos");
    addLibrary(Effect::None, "abs labs llabs isnan isinf isfinite signbit");
    addLibrary(Effect::Bytes, "memcpy memset");
    addAs(Effect::Prints, "printf", std::string(kPrintf));
    addBitCount("popcount", "__popc");
    addBitCount("clz", "__clz");
    addBitCount("ffs", "__ffs");

    addAtomic("Add", "old + value");
    addAtomic("Sub", "old - value");
    addAtomic("Exch", "value");
    addAtomic("Min", "value < old ? value : old");
    addAtomic("Max", "value > old ? value : old");
    addAtomic("Inc", "old >= value ? 0 : old + 1");
    addAtomic("Dec", "old == 0 || old > value ? value : old - 1");
    addAtomic("CAS", "old == expected ? value : old");
    addAtomic("And", "old & value");
    addAtomic("Or", "old | value");
    addAtomic("Xor", "old ^ value");
    add(Effect::Atomic,
        "inlay_add_float inlay_load inlay_swap inlay_compare_swap inlay_fetch_add inlay_fetch_sub "
        "inlay_fetch_and "
        "inlay_fetch_or inlay_fetch_xor");
    add(Effect::Prints, "printf vprintf");

    add(Effect::Shuffle, "inlay_shift_down");
    add(Effect::None, "INLAY_LANES");
    add(Effect::None, "threadIdx blockIdx blockDim gridDim", ThreadUse::Index);
    add(Effect::None, kDynamicShared, ThreadUse::SharedMemory);
    add(Effect::Unknown, "__shared__", ThreadUse::SharedMemory);
    add(Effect::Unknown,
        "__syncthreads __syncthreads_count __syncthreads_and __syncthreads_or __barrier_sync "
        "__barrier_sync_count",
        ThreadUse::Synchronisation);
    for (const std::string& spelling : identifiersIn(
             "__syncwarp __activemask __ballot_sync __all_sync __any_sync __uni_sync __match_any_sync "
             "__match_all_sync __shfl __shfl_up __shfl_down __shfl_xor __shfl_sync __shfl_up_sync "
             "__shfl_down_sync __shfl_xor_sync __reduce_add_sync __reduce_min_sync __reduce_max_sync "
             "__reduce_and_sync "
             "__reduce_or_sync __reduce_xor_sync"))
      bySpelling[spelling] = {spelling, Effect::Unknown, ThreadUse::Synchronisation, true};
  }

  std::map<std::string, Operation, std::less<>> bySpelling;
  std::map<std::string, const Operation*, std::less<>> byLibraryName;

 private:
  void add(Effect effect, std::string_view spellings, ThreadUse use = ThreadUse::None) {
    for (const std::string& spelling : identifiersIn(spellings))
      bySpelling[spelling] = {spelling, effect, use};
  }

  void addAs(Effect effect, const std::string& name, const std::string& spelling) {
    add(effect, spelling);
    byLibraryName[name] = &bySpelling.at(spelling);
  }

  void addLibrary(Effect effect, std::string_view names) {
    for (const std::string& name : identifiersIn(names)) addAs(effect, name, name);
  }

  void addMath(Effect effect, std::string_view names) {
    for (const std::string& name : identifiersIn(names)) addLibrary(effect, name + " " + name + "f");
  }

  void addAtomic(const std::string& update, const std::string& next) {
    for (const char* scope : {"", "_block", "_system"}) {
      const std::string spelling = "atomic" + update + scope;
      bySpelling[spelling] = {spelling, Effect::Atomic, ThreadUse::None, false, next};
    }
  }

  void addBitCount(const std::string& name, const std::string& spelling) {
    addAs(Effect::None, name, spelling);
    for (const char* suffix : {"l", "ll"}) addAs(Effect::None, name + suffix, spelling + "ll");
  }
};

const Table& table() {
  static const Table kTable;
  return kTable;
}

}  // namespace

const Operation& operationSpelled(std::string_view spelling) {
  static const Operation kUnknown;
  for (const std::string_view scope : {"::", "std::"}) {
    if (spelling.starts_with(scope)) spelling.remove_prefix(scope.size());
  }
  const auto found = table().bySpelling.find(spelling);
  return found != table().bySpelling.end() ? found->second : kUnknown;
}

std::vector<const Operation*> atomicOperations() {
  std::vector<const Operation*> atomics;
  for (const auto& [spelling, operation] : table().bySpelling) {
    if (!operation.next.empty()) atomics.push_back(&operation);
  }
  return atomics;
}

const Operation* operationForLibrary(std::string_view name) {
  const auto found = table().byLibraryName.find(name);
  return found != table().byLibraryName.end() ? found->second : nullptr;
}

}  // namespace inlay
