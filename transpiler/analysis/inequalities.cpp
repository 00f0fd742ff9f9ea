#include "analysis/inequalities.hpp"

namespace inlay {
namespace {

constexpr std::size_t kMostInequalities = 400;

Int coefficientOf(const Inequality& inequality, const Polynomial::Factors& unknown) {
  const auto term = inequality.value.terms().find(unknown);
  return term != inequality.value.terms().end() ? term->second : 0;
}

bool mayOverflow(const Inequality& inequality) {
  return std::ranges::any_of(inequality.value.terms(), [](const auto& term) {
    return std::max(term.second, -term.second) > Int{1} << (term.first.empty() ? 100 : 20);
  });
}

}  // namespace

// Fourier and Motzkin's elimination. Dropping an inequality can only hide a contradiction.
bool areContradictory(std::set<Inequality> all) {
  while (!all.empty() && all.size() < kMostInequalities) {
    std::erase_if(all, mayOverflow);
    std::optional<Polynomial::Factors> unknown;
    for (const auto& [value, isStrict] : all) {
      const std::optional<Int> constant = value.constant();
      if (constant && (*constant < 0 || (*constant == 0 && isStrict))) return true;
      if (!constant) unknown = value.terms().rbegin()->first;
    }
    if (!unknown) break;
    std::set<Inequality> rest;
    for (const Inequality& lower : all) {
      const Int up = coefficientOf(lower, *unknown);
      if (up == 0 && !lower.value.constant()) rest.insert(lower);
      if (up <= 0) continue;
      for (const Inequality& upper : all) {
        const Int down = -coefficientOf(upper, *unknown);
        if (down > 0) rest.insert({lower.value * down + upper.value * up, lower.isStrict || upper.isStrict});
      }
    }
    all = std::move(rest);
  }
  return false;
}

}  // namespace inlay
