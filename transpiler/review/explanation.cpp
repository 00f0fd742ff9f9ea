#include "review/explanation.hpp"

#include "support/text.hpp"

namespace inlay {
namespace {

std::string section(const std::string& title, const std::vector<std::string>& lines) {
  std::string text = lines.empty() ? "" : "  " + title + ":\n";
  for (const std::string& line : lines) text += "    " + commentText(line) + "\n";
  return text;
}

std::string headingOf(const Kernel& kernel) {
  std::string text = commentText("kernel " + kernel.function->name + ": entry point " +
                                 kernel.entry->displayName + " (" + kernel.entry->location.brief() + ")" +
                                 (kernel.variant.empty() ? "" : ", variant " + quote(kernel.variant))) +
                     "\n  ";
  std::vector<std::string> loops;
  std::ranges::transform(kernel.loops, std::back_inserter(loops), &Function::name);
  text += !loops.empty()               ? "runs on one thread, in phases between the kernels " + join(loops)
          : kernel.threads.isPerThread ? "runs on every thread of the grid"
          : kernel.repeatsSerialCode() ? "runs on every thread; they share out its parallel loop"
                                       : "runs on one thread";
  if (kernel.recursionLimit != 0)
    text += "; recurses at most " + std::to_string(kernel.recursionLimit) + " deep";
  return text + "\n";
}

}  // namespace

Explanation::Explanation(Kernels& kernels, const Settings& settings) {
  for (Kernel& kernel : kernels) calls_.push_back(findCalls(kernel, data_.emplace_back(kernel, settings)));
}

std::string Explanation::text(const Kernels& kernels, const InlineDecisions& decisions) const {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const Kernel& kernel = kernels[i];
    parts.push_back(headingOf(kernel) + section("calls", describeCalls(kernel, calls_[i], decisions)) +
                    section("substitutions", kernel.substitutions) +
                    section("parallel loops", kernel.independence.reasons) +
                    section("data", data_[i].describe()));
  }
  return join(parts, "\n");
}

}  // namespace inlay
