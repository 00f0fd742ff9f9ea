#include "frontend/project/project.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/BuryPointer.h>

#include <mutex>

#include "frontend/frontend.hpp"
#include "frontend/lookup/lookup.hpp"
#include "frontend/project/summarise.hpp"
#include "frontend/project/summary_store.hpp"
#include "support/stack.hpp"
#include "support/text.hpp"

namespace inlay {

using namespace frontend;  // NOLINT(google-build-using-namespace): this is its front door

namespace {

/// Of so few sources most are needed, so none is dropped after its summary.
constexpr std::size_t kFewSources = 4;

struct Parsed {
  Parsed(const CompileCommand& command, std::size_t position, const std::set<Probe>& probes)
      : unit(Unit::parse(command, position, probes)), index(unit->hasTree() ? buildIndex(*unit) : Index()) {}

  std::unique_ptr<Unit> unit;
  Index index;
};

struct MoreSourcesNeeded {};

}  // namespace

class Project::State {
 public:
  State(std::vector<CompileCommand> commands, std::string indexFolder, unsigned jobs)
      : commands_(std::move(commands)), jobs_(jobs), parsed_(commands_.size()), first_(commands_) {
    if (commands_.size() > 1) store_.emplace(std::move(indexFolder));
  }

  void use(const config::Config& config, Diagnostics& diagnostics, const Work& work) {
    if (std::set<Probe> probes = probesFor(config); probes != probes_) {
      probes_ = std::move(probes);
      std::ranges::fill(parsed_, nullptr);
    }
    // The sources that were needed last time are parsed side by side now, and not one round after another.
    const std::set<std::size_t> expected = store_ ? store_->loadNeeded(commands_) : std::set<std::size_t>();
    if (!std::exchange(isSummarised_, true)) summariseAll(expected);
    selection_.emplace(first_);
    parse(expected);
    while (!attempt(config, diagnostics, work)) {
    }
    if (store_ && selection_->chosen() != expected) store_->saveNeeded(commands_, selection_->chosen());
    if (diagnostics.failed()) mentionRejected(diagnostics);
  }

  void visitOtherClasses(const std::function<void(std::size_t, Sources&)>& visit) {
    Selection wider = *selection_;
    wider.answer({Topic::Bindables});
    std::vector<std::size_t> others;
    std::ranges::set_difference(wider.chosen(), selection_->chosen(), std::back_inserter(others));
    forEachSideBySide(others.size(), jobs_, [&](std::size_t i) {
      const Parsed parsed(commands_[others[i]], others[i], {});
      if (parsed.unit->hasErrors()) return;
      const std::scoped_lock lock(mutex_);
      std::ostringstream ignored;
      Diagnostics quiet(ignored);
      Program program;
      Linker linker{program, quiet};
      linker.importers.push_back(std::make_unique<Importer>(linker, *parsed.unit, parsed.index));
      visit(others[i], *sourcesOf(linker, {}, [] {}));
    });
  }

  [[nodiscard]] std::vector<std::string> sourcesWithGlue() const {
    std::vector<std::string> files;
    for (const CompileCommand& command : commands_) {
      if (command.hasGlue) files.push_back(command.file);
    }
    return files;
  }

  [[nodiscard]] std::vector<std::string> linkedSources() const {
    std::vector<std::string> files;
    for (const std::size_t source : selection_->chosen()) {
      if (commands_[source].hasGlue) files.push_back(commands_[source].file);
    }
    return files;
  }

  [[nodiscard]] std::vector<std::string> filesRead() const {
    std::vector<std::string> files(files_.keys().begin(), files_.keys().end());
    for (const std::size_t source : selection_->chosen())
      llvm::append_range(files, llvm::make_first_range(parsed_[source]->unit->filesRead()));
    return files;
  }

 private:
  void summariseAll(const std::set<std::size_t>& expected) {
    if (commands_[0].isListed || !store_) first_.choose(0);  // whose glue holds the tables
    if (!store_) return;
    std::vector<std::size_t> stale;
    for (std::size_t source = 0; source < commands_.size(); ++source) {
      std::optional<Summary> summary = store_->load(commands_[source]);
      summary ? add(source, std::move(*summary)) : stale.push_back(source);
    }
    forEachSideBySide(stale.size(), jobs_, [&](std::size_t i) {
      const std::size_t source = stale[i];
      auto parsed = std::make_unique<Parsed>(commands_[source], source, probes_);
      Unit& unit = *parsed->unit;
      Summary summary = unit.hasTree() ? summarise(unit, parsed->index) : Summary();
      // An error may be a header that does not exist yet, and a private name depends on the configuration.
      const bool namesPrivate = unit.hasTree() && unit.privateEntries().areNamed();
      if (!unit.hasErrors() && !namesPrivate) store_->save(commands_[source], summary);
      const std::scoped_lock lock(mutex_);
      if (unit.hasErrors()) rejected_[source] = unit.firstError();
      if (namesPrivate || (unit.hasErrors() && commands_[source].isListed)) first_.choose(source);
      add(source, std::move(summary));
      if (commands_.size() <= kFewSources || expected.contains(source) || first_.chosen().contains(source))
        parsed_[source] = std::move(parsed);
    });
    first_.answer({Topic::EntryPoints, Topic::StandIns});
  }

  void add(std::size_t source, Summary summary) {
    first_.setOffers(source, std::move(summary.offers));
    for (const std::string& file : summary.files) files_.insert(file);
    for (const std::string& name : summary.names) names_.insert(name);
  }

  void parse(const std::set<std::size_t>& sources) {
    std::vector<std::size_t> missing;
    llvm::copy_if(sources, std::back_inserter(missing), [&](std::size_t source) { return !parsed_[source]; });
    forEachSideBySide(missing.size(), jobs_, [&](std::size_t i) {
      parsed_[missing[i]] = std::make_unique<Parsed>(commands_[missing[i]], missing[i], probes_);
    });
  }

  void mentionRejected(Diagnostics& diagnostics) const {
    constexpr std::size_t kMostShown = 3;
    Diagnostic remark{{}, "Clang rejects some other sources, so inlay may not see all that they define"};
    for (const auto& [source, error] : rejected_) {
      if (!selection_->chosen().contains(source) && remark.notes.size() < kMostShown)
        remark.notes.push_back({{}, "in " + quote(commands_[source].file) + ": " + error});
    }
    if (!remark.notes.empty()) diagnostics.remark(remark);
  }

  /// Says whether there were any errors.
  bool printClangsMessages(Diagnostics& diagnostics) {
    bool hasErrors = false;
    for (const std::size_t source : selection_->chosen()) {
      diagnostics.relay(parsed_[source]->unit->takeMessages());
      hasErrors |= parsed_[source]->unit->hasErrors();
    }
    return hasErrors;
  }

  /// False if it has to be done again.
  bool attempt(const config::Config& config, Diagnostics& diagnostics, const Work& work) {
    parse(selection_->chosen());
    if (printClangsMessages(diagnostics)) return diagnostics.countError(), true;
    Diagnostics::Trial trial(diagnostics);
    Program program;
    Wants wants;
    Linker linker{program, diagnostics, store_ ? &wants : nullptr, &names_};
    for (const std::size_t source : selection_->chosen())
      linker.importers.push_back(
          std::make_unique<Importer>(linker, *parsed_[source]->unit, parsed_[source]->index));
    const auto requireAll = [&] {
      const auto isRejected = [&](std::size_t source) { return rejected_.contains(source); };
      if (selection_->answer(wants.questions) ||
          (linker.hasVouchedLoop && selection_->answerWithout(wants.onLocks, isRejected)) ||
          (diagnostics.failed() && selection_->answer(wants.ifFailed)))
        throw MoreSourcesNeeded();
    };
    try {
      const std::unique_ptr<Sources> sources = sourcesOf(linker, config, requireAll);
      requireAll();
      work(program, *sources);
      requireAll();
      printClangsMessages(diagnostics);  // of what has been instantiated
      return true;
    } catch (const MoreSourcesNeeded&) {
      trial.drop();
      return false;
    }
  }

  const std::vector<CompileCommand> commands_;
  const unsigned jobs_;
  std::optional<SummaryStore> store_;  // a single source needs none
  bool isSummarised_ = false;
  std::set<Probe> probes_;
  std::vector<std::unique_ptr<Parsed>> parsed_;
  Selection first_;  // what any configuration needs
  std::optional<Selection> selection_;
  std::map<std::size_t, std::string> rejected_;  // with Clang's first error
  llvm::StringSet<> files_;
  llvm::StringSet<> names_;
  std::mutex mutex_;
};

Project::Project(std::vector<CompileCommand> commands, std::string indexFolder, unsigned jobs)
    : state_(std::make_unique<State>(std::move(commands), std::move(indexFolder), jobs)) {}

// The process is about to end, and freeing the syntax trees takes long.
Project::~Project() { llvm::BuryPointer(std::move(state_)); }

void Project::use(const config::Config& config, Diagnostics& diagnostics, const Work& work) {
  state_->use(config, diagnostics, work);
}

void Project::visitOtherClasses(const std::function<void(std::size_t, Sources&)>& visit) {
  state_->visitOtherClasses(visit);
}

std::vector<std::string> Project::sourcesWithGlue() const { return state_->sourcesWithGlue(); }
std::vector<std::string> Project::linkedSources() const { return state_->linkedSources(); }
std::vector<std::string> Project::filesRead() const { return state_->filesRead(); }

}  // namespace inlay
