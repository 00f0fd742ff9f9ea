#include "frontend/project/selection.hpp"

#include <algorithm>
#include <map>

namespace inlay::frontend {

bool Selection::answer(const std::set<Question>& questions) {
  const std::size_t before = chosen_.size();
  for (const Question& question : questions) {
    if (answered_.insert(question).second) addBestFor(question, [](std::size_t) { return false; });
  }
  return chosen_.size() != before;
}

bool Selection::answerWithout(const std::set<Question>& questions,
                              llvm::function_ref<bool(std::size_t)> rejected) {
  const std::size_t before = chosen_.size();
  for (const Question& question : questions) addBestFor(question, rejected);
  return chosen_.size() != before;
}

void Selection::addBestFor(const Question& question, llvm::function_ref<bool(std::size_t)> rejected) {
  const bool needsGlue = question.topic == Topic::StandIns || question.topic == Topic::Declarations;
  struct Bidder {
    std::size_t source;
    bool isHome;
  };
  std::map<std::uint64_t, std::vector<Bidder>> answers;
  for (std::size_t source = 0; source < offers_.size(); ++source) {
    if ((needsGlue && !commands_[source].hasGlue) || rejected(source)) continue;
    for (const Offer& offer : std::ranges::equal_range(offers_[source], question.hash, {}, &Offer::question))
      answers[offer.answer].push_back({source, offer.isHome != 0});
  }
  // The hashes of some answers depend on where the sources are, so their order must not matter.
  std::set<std::size_t> added;
  for (const auto& [answer, bidders] : answers) {
    added.insert(std::ranges::min(bidders, {}, [&](const Bidder& bidder) {
                   const bool lacksGlue =
                       question.topic == Topic::EntryPoints && !commands_[bidder.source].hasGlue;
                   return std::tuple(lacksGlue, !chosen_.contains(bidder.source), !bidder.isHome);
                 }).source);
  }
  chosen_.merge(added);
}

}  // namespace inlay::frontend
