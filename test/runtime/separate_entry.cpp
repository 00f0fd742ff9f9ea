// An entry point with its glue, as generated. It is built into an archive and into a plugin.
#include "separate_entry.hpp"

#include "inlay/runtime.hpp"

int inlay::test::firstOf(const int*) { return -1; }

namespace {

using namespace inlay::glue;

constexpr Module kModule{
    .name = "separate.cu",
    .text = R"(extern "C" __global__ void firstOf(const int* values, int* result) { *result = *values; })"};
constexpr Layout kInt{.hostSize = 4, .deviceSize = 4, .deviceAlignment = 4};
constexpr HostType kHolder{.read = readPointer<int>};
constexpr Layout kPointer{.form = Form::Pointer,
                          .hostSize = 8,
                          .deviceSize = 8,
                          .deviceAlignment = 8,
                          .element = &kInt,
                          .holder = &kHolder};
constexpr Argument kArguments[] = {{.name = "values", .layout = &kPointer, .byReference = false}};
constexpr Kernel kKernels[] = {
    {.symbol = "firstOf", .variant = "", .arguments = kArguments, .resultSize = 4}};
constexpr EntryPoint kEntry{.name = "firstOf", .module = &kModule, .kernels = kKernels};

__attribute__((constructor(101))) void registerEntries() {
  registerEntryPoint(keyOf(&inlay::test::firstOf), kEntry);
}

}  // namespace

extern "C" __attribute__((visibility("default"))) int launchInPlugin(const inlay::Buffer<int>& values) {
  return inlay::launch<inlay::test::firstOf>(values);
}
