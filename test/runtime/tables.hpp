// Builds, in a line or two, the tables that generated glue would hold.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "inlay/runtime.hpp"

namespace inlay::test {

using glue::Form;
using glue::Layout;

struct Use {
  bool indexed = false;
  bool written = false;
  bool repeated = false;
  bool unread = false;
  std::size_t (*extent)(const void*) = nullptr;
};

struct Kernel {
  const char* symbol;
  std::vector<glue::Argument> arguments = {};
  std::size_t resultSize = 0;
  bool parallel = false;
  bool canFail = false;
  const char* variant = "";
};

using Reader = glue::View (*)(const void*);

// What these return lives for the rest of the process.
Layout* keep(const Layout& layout);
const glue::HostType* keep(const glue::HostType& type);
const Layout* record(std::size_t hostSize, std::size_t deviceSize, std::vector<glue::Member> members);
Layout* indirect(Form form, Reader read, const Layout* element, Use use = {});
const Layout* embedded(Reader read, const std::type_info* bound, const Layout* element);
const Layout* null(Reader read);

template <class T>
const Layout* bytes() {
  return keep(Layout{.hostSize = sizeof(T), .deviceSize = sizeof(T), .deviceAlignment = alignof(T)});
}

template <class Container>
const Layout* sequence(Use use = {}, const Layout* element = bytes<std::iter_value_t<Container>>()) {
  Layout* layout = indirect(Form::Sequence, glue::readContainer<Container>, element, use);
  layout->hostSize = sizeof(Container);
  return layout;
}

template <class T>
Layout* pointer(Use use = {}, const Layout* element = bytes<T>()) {
  return indirect(Form::Pointer, glue::readPointer<T>, element, use);
}

/// Registers an entry point that is named after its first kernel.
bool define(const glue::EntryKey& key, const glue::Module& module, std::vector<Kernel> kernels,
            std::vector<const void* (*)()> globals);

template <auto entry>
bool define(const glue::Module& module, std::vector<Kernel> kernels,
            std::vector<const void* (*)()> globals = {}) {
  return define(glue::keyOf(entry), module, std::move(kernels), std::move(globals));
}

/// The body of every entry point here, since no device may call it.
[[noreturn]] void neverCalled();

/// The message of the Error that `action` throws.
template <class Action>
std::string errorOf(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace inlay::test

/// What the transpiler prints at the top of a .cu.
#define INLAY_TEST_PREAMBLE                                                                          \
  "#ifndef INLAY_FOR\n"                                                                              \
  "#define INLAY_FOR(T, i, n) for (T i = (T)blockIdx.x * blockDim.x + threadIdx.x; i < (n); "        \
  "i += (T)gridDim.x * blockDim.x)\n"                                                                \
  "#endif\n"                                                                                         \
  "#ifndef INLAY_FAIL\n"                                                                             \
  "__device__ int inlay_failure;\n"                                                                  \
  "__device__ inline void inlay_fail(int site) { inlay_failure = site; asm volatile(\"exit;\"); }\n" \
  "#define INLAY_FAIL(site) inlay_fail(site)\n"                                                      \
  "#endif\n"                                                                                         \
  "#ifndef INLAY_FAILED\n"                                                                           \
  "#define INLAY_FAILED (inlay_failure != 0)\n"                                                      \
  "#endif\n"                                                                                         \
  "#define KERNEL extern \"C\" __global__ void\n"                                                    \
  "template <class T> struct Span { T* data; size_t size; };\n"
