// Compares a launch with the ordinary call.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "inlay/runtime.hpp"

using In = std::span<const int>;
using Out = std::span<int>;
using Ints = std::vector<int>;

using inlay::launch;
using inlay::parallel_for;
using testing::AllOf;
using testing::HasSubstr;

/// For an entry point that only reads its arguments.
#define EXPECT_SAME_RESULT(entry, ...) EXPECT_EQ(launch<entry>(__VA_ARGS__), std::invoke(entry, __VA_ARGS__))

/// For an entry point that writes only its last parameter, which is left out here and gets `count` ints.
template <auto entry>
void expectSameOutput(std::size_t count, const auto&... arguments) {
  const Ints untouched(count, -77);
  Ints ordinary = untouched;
  Ints launched = untouched;
  std::invoke(entry, arguments..., ordinary);
  launch<entry>(arguments..., launched);
  EXPECT_NE(ordinary, untouched);
  EXPECT_EQ(launched, ordinary);
}

/// The message of the inlay::Error that `action` throws.
inline std::string errorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const inlay::Error& error) {
    return error.what();
  }
  return "(no error)";
}
