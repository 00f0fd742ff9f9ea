#include "emit/cuda/helpers.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <ranges>

#include "ir/operations.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

struct Helper {
  std::string names;  // that it defines
  std::string text;   // may use those of earlier helpers
  bool isLate = false;
};

/// In the place of one of CUDA's atomics, whose pointer may lead to a thread's own variable.
Helper atomicAnywhere(const Operation& atomic) {
  const bool compares = atomic.next.find("expected") != std::string::npos;
  const std::string name = anywhere(atomic.spelling);
  return {name, "template <class T>\n__device__ inline T " + name + "(T* place, " +
                    (compares ? "T expected, " : "") + "T value) {\n  if (!inlay_is_own(place)) return " +
                    atomic.spelling + "(place, " + (compares ? "expected, " : "") +
                    "value);\n  const T old = *place;\n  *place = " + atomic.next + ";\n  return old;\n}\n"};
}

/// CUDA's Bessel functions yield NaN for a negative order.
Helper ofAnyOrder(const std::string& bessel, const std::string& type) {
  return {"inlay_" + bessel, "__device__ inline " + type + " inlay_" + bessel + "(int n, " + type +
                                 " x) {\n  return n >= 0 ? " + bessel + "(n, x) : n % 2 == 0 ? " + bessel +
                                 "(-n, x) : -" + bessel + "(-n, x);\n}\n"};
}

/// In helpers/, a line that starts with `//:` lists the names that the text after it defines. After
/// the word `later`, it defines what another has declared.
std::vector<Helper> writtenHelpers() {
  constexpr std::string_view kText =
#include <helpers.inc>
      ;
  std::vector<Helper> helpers;
  for (const llvm::StringRef section : llvm::drop_begin(llvm::split(kText, "//: "))) {
    auto [names, text] = section.split('\n');
    const bool isLate = names.consume_front("later ");
    helpers.push_back({names.str(), text.rtrim().str() + "\n", isLate});
  }
  return helpers;
}

}  // namespace

std::vector<std::string> defineHelpers(std::set<std::string>& words, bool withLate, bool hasNarrowIndex) {
  std::vector<Helper> all = writtenHelpers();
  std::erase_if(all, [&](const Helper& helper) {
    return (helper.isLate && !withLate) ||
           helper.names.ends_with(hasNarrowIndex ? "inlay_wide_index" : "inlay_narrow_index");
  });
  for (const Operation* atomic : atomicOperations()) all.push_back(atomicAnywhere(*atomic));
  for (const std::string bessel : {"jn", "yn"})
    all.insert(all.end(), {ofAnyOrder(bessel, "double"), ofAnyOrder(bessel + "f", "float")});
  std::vector<std::string> texts;
  for (const Helper& helper : all | std::views::reverse) {
    if (std::ranges::none_of(identifiersIn(helper.names),
                             [&](const std::string& name) { return words.contains(name); }))
      continue;
    texts.insert(texts.begin(), helper.text);
    std::ranges::move(identifiersIn(helper.text), std::inserter(words, words.end()));
  }
  return texts;
}

}  // namespace inlay
