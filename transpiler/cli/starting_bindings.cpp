#include "cli/starting_bindings.hpp"

#include <sstream>

#include "pipeline.hpp"
#include "review/host_data.hpp"
#include "review/listing.hpp"
#include "support/text.hpp"

namespace inlay {
namespace {

// Each binds the whole program again.
constexpr int kMostTrials = 200;

std::vector<std::string> namesIn(const Binding& binding) {
  std::vector<std::string> names;
  std::ranges::transform(binding.classes, std::back_inserter(names), &Record::displayName);
  std::ranges::transform(binding.functions, std::back_inserter(names), &Function::displayName);
  return names;
}

/// The binding to each of the candidates alone.
std::vector<Binding> singles(const Binding& candidates) {
  std::vector<Binding> all;
  all.reserve(candidates.classes.size() + candidates.functions.size());
  for (Record* record : candidates.classes) all.push_back({.classes = {record}});
  for (Function* function : candidates.functions) all.push_back({.functions = {function}});
  return all;
}

Binding without(Binding binding, const Binding& single) {
  for (Record* record : single.classes) std::erase(binding.classes, record);
  for (Function* function : single.functions) std::erase(binding.functions, function);
  binding.isAll = false;
  binding.isSet = namesIn(binding).size() > 1;
  return binding;
}

class Chooser {
 public:
  Chooser(Program& program, Sources& sources)
      : program_(program), sources_(sources), bindables_(findBindables(sources)) {
    std::erase_if(bindables_, [](const Bindable& bindable) {
      return bindable.candidates.isNull() && !bindable.isCallable();
    });
    for (const Bindable& bindable : bindables_) {
      Binding& binding = chosen_.emplace_back(bindable.candidates);
      binding.isSet = binding.isAll = namesIn(binding).size() > 1;
    }
    outcome_ = attempt(chosen_);
    const auto widest = std::pair(chosen_, outcome_);
    while (outcome_.errors != 0 && remedies.empty() && improve()) {
    }
    // If the bindings are not what is wrong, leaving classes out would only hide it.
    if (outcome_.errors != 0) std::tie(chosen_, outcome_) = widest;
    for (std::size_t i = 0; i < bindables_.size() && outcome_.errors == 0; ++i) widen(i);
    for (std::size_t i = 0; i < bindables_.size(); ++i) allowNull(i);
  }

  std::string text() {
    std::string bindings;
    std::string variants;
    for (std::size_t i = 0; i < bindables_.size(); ++i) {
      const Bindable& bindable = bindables_[i];
      if (bindable.candidates.isNull()) {
        if (outcome_.used.contains(bindable.key) && outcome_.testedForNull.contains(bindable.key))
          bindings += "  " + yamlText(bindable.key) + ": null  # the sources convert nothing to it\n";
        continue;
      }
      // An interface's binding also holds for the classes below it, unless they have their own.
      const auto wouldInherit = [&](const Record* ancestor) {
        return outcome_.used.contains(ancestor->displayName);
      };
      if (!bindable.isInterface() &&
          (!outcome_.used.contains(bindable.key) ||
           (!chosen_[i].isSet && std::ranges::none_of(bindable.record->ancestors, wouldInherit))))
        continue;
      const bool isNeeded = outcome_.used.contains(bindable.key) && (chosen_[i].isAll || canName(chosen_[i]));
      bindings += std::string(isNeeded ? "  " : "  # ") + yamlText(bindable.key) + ": " + valueOf(chosen_[i]);
      if (!outcome_.used.contains(bindable.key)) {
        bindings += "  # no kernel takes one from the host";
      } else if (!isNeeded) {
        bindings += "  # no name leads to it, and the only one needs no binding";
      } else if (chosen_[i].isAll) {
        bindings += "  # " + commentText(join(namesIn(chosen_[i])));
      }
      bindings += "\n";
      if (isNeeded && !chosen_[i].isAll) addLeftOut(i, bindings, variants);
    }
    return "# Says which classes stand behind each interface. One class is the fastest: its code is "
           "inlined.\n"
           "# A list, or \"*\" for all, lets a launch pass any of them, at the cost of a switch.\n"
           "bindings:\n" +
           (bindings.empty() ? "  # No kernel takes an interface from the host.\n" : bindings) +
           (variants.empty() ? "" : "variants:\n" + variants);
  }

  std::vector<Addition> remedies;  // that some trial has needed

 private:
  struct Outcome {
    std::size_t errors = 0;
    std::string firstError;
    std::set<std::string> used;  // the keys
    std::set<std::string> testedForNull;
  };

  Outcome attempt(const std::vector<Binding>& bindings) {
    ++trials_;
    Settings settings = sources_.settings();
    Variant& variant = settings.variants.at(0);
    for (std::size_t i = 0; i < bindables_.size(); ++i) {
      const Bindable& bindable = bindables_[i];
      (bindable.record != nullptr ? variant.interfaces[bindable.record] : variant.signatures[bindable.key]) =
          bindings[i];
    }
    sources_.reconfigure(sources_.entryPoints(), std::move(settings));
    std::ostringstream log;
    Diagnostics diagnostics(log);
    Outcome outcome;
    for (const Kernel& kernel : bindAndCheck(program_, sources_.input(), diagnostics)) {
      outcome.testedForNull.insert(kernel.testedForNull.begin(), kernel.testedForNull.end());
      const HostData data(kernel, sources_.settings());
      for (const auto& value : data.values()) {
        if (const Type* type = value->interface)
          outcome.used.insert(type->record != nullptr ? type->record->displayName : type->name);
      }
    }
    sources_.requireAll();
    remedies.insert(remedies.end(), diagnostics.remedies().begin(), diagnostics.remedies().end());
    outcome.errors = diagnostics.errorCount();
    outcome.firstError = diagnostics.firstError();
    return outcome;
  }

  Outcome attempt(std::size_t position, const Binding& binding) {
    std::vector<Binding> bindings = chosen_;
    bindings[position] = binding;
    return attempt(bindings);
  }

  /// The widest first.
  std::vector<Binding> alternativesTo(const Binding& binding) {
    const std::vector<Binding> each = singles(binding);
    if (each.size() == 1) {
      // An object that holds another of its class needs a set.
      Binding set = binding;
      set.isSet = true;
      return binding.isSet || !canName(set) ? std::vector<Binding>() : std::vector{set};
    }
    std::vector<Binding> all;
    all.reserve(2 * each.size());
    for (const Binding& single : each) all.push_back(without(binding, single));
    if (each.size() > 2) all.insert(all.end(), each.begin(), each.end());
    std::erase_if(all, [&](const Binding& other) { return !canName(other); });
    return all;
  }

  Binding leftOut(std::size_t position) {
    Binding rest = bindables_[position].candidates;
    for (const Binding& single : singles(chosen_[position])) rest = without(rest, single);
    return rest;
  }

  /// Takes back each candidate that was dropped for the fault of another, or of what it holds.
  void widen(std::size_t position) {
    for (const Binding& single : singles(leftOut(position))) {
      if (trials_ >= kMostTrials) return;
      const auto before = std::pair(chosen_, outcome_);
      const std::vector<Binding> others = singles(without(leftOut(position), single));
      Binding& wider = chosen_[position] = bindables_[position].candidates;
      wider.isSet = wider.isAll = true;
      for (const Binding& other : others) wider = without(wider, other);
      outcome_ = attempt(chosen_);
      while (outcome_.errors != 0 && improve(before.second.used)) {
      }
      if (outcome_.errors != 0 || (!chosen_[position].isAll && !canName(chosen_[position])))
        std::tie(chosen_, outcome_) = before;
    }
  }

  /// Code that tests a pointer expects it to be null at times, which only a set can be.
  void allowNull(std::size_t position) {
    Binding set = chosen_[position];
    const std::string& key = bindables_[position].key;
    if (set.isSet || set.isNull() || !outcome_.testedForNull.contains(key) || !outcome_.used.contains(key))
      return;
    set.isSet = true;
    set.isAll = !canName(set);
    if (Outcome outcome = attempt(position, set); outcome.errors <= outcome_.errors) {
      chosen_[position] = set;
      outcome_ = std::move(outcome);
    }
  }

  /// Changes the one binding that leaves the fewest errors, if any leaves fewer. The `fixed` keys stay.
  bool improve(const std::set<std::string>& fixed = {}) {
    const std::set<std::string> used = outcome_.used;
    std::optional<std::pair<std::size_t, Binding>> best;
    for (std::size_t i = 0; i < bindables_.size(); ++i) {
      if (fixed.contains(bindables_[i].key) || !used.contains(bindables_[i].key)) continue;
      for (const Binding& binding : alternativesTo(chosen_[i])) {
        if (trials_ >= kMostTrials || outcome_.errors == 0) break;
        if (Outcome outcome = attempt(i, binding); outcome.errors < outcome_.errors) {
          outcome_ = std::move(outcome);
          best = {i, binding};
        }
      }
    }
    if (best) chosen_[best->first] = best->second;
    return best.has_value();
  }

  /// A candidate that cannot join the others may still get a kernel of its own.
  void addLeftOut(std::size_t position, std::string& comments, std::string& variants) {
    for (const Binding& single : singles(leftOut(position))) {
      const std::string name = namesIn(single)[0];
      const Outcome outcome = attempt(position, single);
      if (outcome.errors != 0 || !canName(single)) {
        comments += "  # " +
                    commentText(name + " is left out: " +
                                (outcome.errors != 0 ? outcome.firstError : "no name leads to it")) +
                    "\n";
        continue;
      }
      std::string variant = join(identifiersIn(name), "_");
      while (variant.empty() || !variantNames_.insert(variant).second) variant += "_";
      variants += "  " + variant + ":\n    bindings:\n      " + yamlText(bindables_[position].key) + ": " +
                  valueOf(single) + "\n";
    }
  }

  bool canName(const Binding& binding) {
    const auto isAmbiguous = [&](const Record* record) {
      return std::ranges::any_of(bindables_, [&](const Bindable& other) {
        return other.key == record->displayName && other.record != record;
      });
    };
    return std::ranges::count(namesIn(binding), "lambda") == 0 &&
           std::ranges::none_of(binding.classes, [&](const Record* record) {
             return isAmbiguous(record) || sources_.hostName(*record).spelling.empty();
           });
  }

  std::string valueOf(const Binding& binding) {
    if (binding.isAll) return "\"*\"";
    std::vector<std::string> names = namesIn({.classes = binding.classes});
    for (const Function* function : binding.functions) names.push_back(sources_.nameInConfig(*function));
    std::ranges::transform(names, names.begin(), yamlText);
    return binding.isSet ? "[" + join(names) + "]" : names[0];
  }

  Program& program_;
  Sources& sources_;
  std::vector<Bindable> bindables_;
  std::vector<Binding> chosen_;  // for each of them
  Outcome outcome_;
  int trials_ = 0;
  std::set<std::string> variantNames_;
};

}  // namespace

StartingBindings chooseBindings(Program& program, Sources& sources) {
  Chooser chooser(program, sources);
  std::string text = chooser.text();
  return {std::move(text), std::move(chooser.remedies)};
}

}  // namespace inlay
