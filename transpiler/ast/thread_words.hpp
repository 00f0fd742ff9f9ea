// Which of CUDA's names belong to its model of threads. Intrinsics are known by these, whoever declared them.
#pragma once

#include <string_view>

#include "ast/tree.hpp"

namespace inlay {

/// The name of the block's dynamic shared memory in the .cu.
constexpr std::string_view kDynamicShared = "inlay_shared";

enum class ThreadUse : std::uint8_t { None, Index, SharedMemory, Synchronisation };

ThreadUse threadUseOf(std::string_view word);
/// The strongest that this one node makes.
ThreadUse threadUseOf(const Expr& expr);

}  // namespace inlay
