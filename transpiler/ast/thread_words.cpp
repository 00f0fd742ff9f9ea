#include "ast/thread_words.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace inlay {

ThreadUse threadUseOf(std::string_view word) {
  const auto startsWithAny = [&](std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
  };
  if (startsWithAny({"__syncthreads", "__syncwarp", "__shfl", "__activemask"}) ||
      (word.starts_with("__") && word.ends_with("_sync")))
    return ThreadUse::Synchronisation;
  if (word == kDynamicShared || word == "__shared__") return ThreadUse::SharedMemory;
  return word == "threadIdx" || word == "blockIdx" || word == "blockDim" || word == "gridDim"
             ? ThreadUse::Index
             : ThreadUse::None;
}

ThreadUse threadUseOf(const Expr& expr) {
  if (expr.variable != nullptr && expr.variable->storage == Storage::Shared) return ThreadUse::SharedMemory;
  ThreadUse strongest = ThreadUse::None;
  if (!expr.is(ExprKind::Intrinsic)) return strongest;
  for (const std::string& word : identifiersIn(expr.function->intrinsic->text))
    strongest = std::max(strongest, threadUseOf(word));
  return strongest;
}

}  // namespace inlay
