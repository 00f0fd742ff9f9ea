// Entry points for the tests of streams.
#pragma once

#include "kernels.hpp"

namespace inlay::test {

inline constexpr const char* kStreamFailures[] = {"a.cpp:1: negative", "a.cpp:2: zero"};

inline constexpr glue::Module kStreamModule{.name = "streams.cu",
                                            .text = INLAY_TEST_PREAMBLE R"(
__constant__ int factor;
KERNEL append(int digit, Span<int> out) { INLAY_FOR(size_t, i, out.size) out.data[i] = out.data[i] * 10 + digit; }
KERNEL checked(int n, int* result) {
  if (n < 0) INLAY_FAIL(1);
  if (n == 0) INLAY_FAIL(2);
  *result = n;
}
KERNEL scaled(int n, int* result) { *result = n * factor; }
KERNEL last(Span<const int> in, int* result) { *result = in.data[in.size - 1]; }
KERNEL firstOfPair(int value, int* result) { *result = value; }
KERNEL phased(int n, Span<int> out, int* result, int* due, int launched) {
  if (launched != 0 && launched != *due) return;
  *due = launched == 0;
  *result = out.data[0];
}
KERNEL phasedLoop(int n, Span<int> out, int*, int* due) {
  if (*due == 1) INLAY_FOR(size_t, i, out.size) out.data[i] += n;
}
)",
                                            .failures = kStreamFailures};

struct Pair {
  int first, second;
};

inline void append(int, std::span<int>) { neverCalled(); }
inline int checked(int) { neverCalled(); }
inline int scaled(int, int) { neverCalled(); }
inline int last(std::span<const int>) { neverCalled(); }
inline int firstOfPair(const Pair&) { neverCalled(); }
inline int phased(int, std::span<int>) { neverCalled(); }

inline constexpr const char* kPhasedLoops[] = {"phasedLoop"};

inline const bool kStreamKernels[] = {
    define<append>(kStreamModule,
                   {{.symbol = "append", .arguments = {anInt(), writtenInts()}, .parallel = true}}),
    define<checked>(kStreamModule,
                    {{.symbol = "checked", .arguments = {anInt()}, .resultSize = 4, .canFail = true}}),
    define<scaled>(kStreamModule, {{"scaled", {anInt(), {"factor", bytes<int>(), false, "factor"}}, 4}}),
    define<last>(kStreamModule, {{"last", {{"in", sequence<std::span<const int>>(), false}}, 4}}),
    define<firstOfPair>(
        kStreamModule, {{"firstOfPair", {{"pair", record(8, 4, {{"first", 0, 0, bytes<int>()}}), true}}, 4}}),
    defineKernel<phased>(kStreamModule, {.symbol = "phased",
                                         .variant = "",
                                         .arguments = taking({anInt(), writtenInts()}),
                                         .resultSize = 4,
                                         .loops = kPhasedLoops,
                                         .frameSize = 4}),
};

}  // namespace inlay::test
