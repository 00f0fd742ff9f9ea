// What the tests of inlay::specialize share.
#pragma once

#include "compare.hpp"
#include "terms.hpp"

using inlay::specialize;
using std::size_t;
using testing::Not;

INLAY_ENTRY_POINT inline void tabulate(const Term& term, Out out) {
  parallel_for(out.size(), [&](size_t i) { out[i] = term.at(static_cast<int>(i)); });
}

/// Returns the text of the kernel.
inline std::string expectSame(const Term& term, size_t count = 40) {
  Ints ordinary(count);
  Ints launched(count);
  tabulate(term, ordinary);
  const auto kernel = specialize<tabulate>(term);
  kernel(launched);
  EXPECT_EQ(launched, ordinary);
  return kernel.source();
}

inline auto isFlat() {
  return AllOf(Not(HasSubstr("switch")), Not(HasSubstr("frames")), Not(HasSubstr("Term *")));
}

inline TermPtr tree(int levels, float seed = 1) {
  if (levels == 0) return make<Scaled>(seed);
  return make<Sum>(tree(levels - 1, seed + 1), tree(levels - 1, seed / 2));
}

inline std::vector<TermPtr> offsets(int count) {
  std::vector<TermPtr> parts;
  parts.reserve(count);
  for (int i = 0; i < count; ++i)
    parts.push_back(i % 3 == 0 ? make<Scaled>(static_cast<float>(i % 4)) : make<Offset>(i % 50));
  return parts;
}
