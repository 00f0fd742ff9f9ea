// A StandaloneKernel gets the tables that glue would hold, and is then launched like any entry point.
#include <algorithm>
#include <cctype>
#include <deque>
#include <map>
#include <mutex>

#include "fork.hpp"
#include "inlay/standalone.hpp"
#include "launch/invocation.hpp"
#include "launch/stream_state.hpp"
#include "standalone/arguments.hpp"
#include "standalone/facts.hpp"
#include "standalone/files.hpp"
#include "supplied/compiler_log.hpp"

namespace inlay {
namespace detail {

namespace standalone = runtime::standalone;

class StandaloneState {
 public:
  /// The arguments must outlive it, and it the process. `number` tells it from others.
  StandaloneState(const std::string& file, const std::string& name, const standalone::Files& files,
                  bool canFail, std::size_t number)
      : text_(standalone::withReporter(files.mainPath, name)),
        module_{.name = file.c_str(), .text = text_, .mayPrint = true, .standaloneKernel = name.c_str()},
        reporter_({.symbol = standalone::kReporter,
                   .variant = "",
                   .arguments = {},
                   .resultSize = standalone::kReportWords * sizeof(unsigned)},
                  module_, number),
        kernel_({.symbol = name.c_str(),
                 .variant = "",
                 .arguments = {},
                 .canFail = canFail,
                 .perThread = true,
                 .needsGrid = true,
                 .synchronises = true},
                module_, number) {
    for (const auto& [path, text] : files.texts) headers_.push_back({path.c_str(), text});
    for (const std::string& directory : files.includeDirectories) directories_.push_back(directory.c_str());
    module_.headers = headers_;
    module_.includeDirectories = directories_;
  }

  /// Compiles, and completes the table. After a failure it can be tried again.
  void load() {
    if (!isDescribed_) describe();
    runtime::loadKernel(kernel_.entryPoint, kernel_.table, {});
  }

  /// Calls `action` with the kernel's key and the converted arguments.
  template <class Action>
  auto withArguments(std::span<const StandaloneArgument> arguments, const Action& action) const {
    if (arguments.size() != parameters_.size()) {
      throw Error("the launch has " + std::to_string(arguments.size()) +
                  (arguments.size() == 1 ? " argument" : " arguments") + " after its Grid, but " +
                  signature() + " takes " + std::to_string(parameters_.size()));
    }
    runtime::Scratch<standalone::Room> rooms(arguments.size());
    runtime::Scratch<HostArgument> converted(arguments.size());
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      try {
        converted[i].value = standalone::convert(arguments[i], parameters_[i], rooms[i]);
      } catch (const Error& error) {
        throw Error("argument " + std::to_string(i + 1) + " of " + signature() + ' ' + error.what());
      }
    }
    return action(kernel_.key(), converted);
  }

 private:
  struct Entry {
    Entry(const glue::Kernel& kernel, const glue::Module& module, std::size_t number)
        : table(kernel),
          entryPoint{.name = kernel.symbol, .module = &module, .kernels = {&table, 1}},
          identity("standalone " + std::to_string(number) + ' ' + kernel.symbol) {
      glue::registerEntryPoint(identity.c_str(), entryPoint);
    }

    glue::EntryKey key() const { return {.type = nullptr, .address = {}, .identity = identity.c_str()}; }

    glue::Kernel table;
    glue::EntryPoint entryPoint;
    std::string identity;
  };

  void describe() {
    std::vector<unsigned> report(standalone::kReportWords);
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(report));
    try {
      runtime::Invocation(reporter_.key(), nullptr, {}, bytes.size(), {}).run(nullptr, bytes);
    } catch (const runtime::CompileError& error) {
      // After a mistake in the file, the name may fail too.
      std::string_view log = error.what();
      log = log.substr(0, log.find('\n', log.find("error: ")));
      const auto mistake = runtime::supplied::firstErrorIn(log, standalone::kNameLabel, kernel_.table.symbol);
      if (!mistake) throw;
      throw Error("'" + std::string(kernel_.table.symbol) + "' is not one kernel of " + module_.name + ": " +
                  mistake->message +
                  "\nnote: name a __global__ function that is not overloaded, with its "
                  "namespace and its template arguments");
    }
    parameters_ = standalone::parametersIn(report);
    for (const standalone::Parameter& parameter : parameters_) {
      layouts_.push_back({.hostSize = parameter.size, .deviceSize = parameter.size});
      arguments_.push_back({.name = "", .layout = &layouts_.back(), .byReference = false});
    }
    kernel_.table.arguments = arguments_;
    isDescribed_ = true;
  }

  std::string signature() const {
    std::string text;
    for (const standalone::Parameter& parameter : parameters_)
      text += (text.empty() ? "" : ", ") + standalone::spell(parameter);
    return "'" + std::string(kernel_.table.symbol) + "(" + text + ")' in " + module_.name;
  }

  std::string text_;
  std::vector<glue::Header> headers_;
  std::vector<const char*> directories_;
  glue::Module module_;
  Entry reporter_;
  Entry kernel_;

  bool isDescribed_ = false;
  std::vector<standalone::Parameter> parameters_;
  std::deque<glue::Layout> layouts_;
  std::vector<glue::Argument> arguments_;
};

void launch(const StandaloneState& kernel, const Grid& grid, std::span<const StandaloneArgument> arguments) {
  kernel.withArguments(arguments, [&](const glue::EntryKey& key, std::span<const HostArgument> converted) {
    runtime::Invocation(key, &grid, converted, 0, {}).run(nullptr, {});
  });
}

Pending<void> launchOn(Stream& stream, const StandaloneState& kernel, const Grid& grid,
                       std::span<const StandaloneArgument> arguments) {
  return kernel.withArguments(
      arguments, [&](const glue::EntryKey& key, std::span<const HostArgument> converted) {
        return Pending<void>(StreamAccess::state(stream).launch(key, &grid, converted, 0, {}));
      });
}

namespace {

/// The name goes into the text that is compiled.
void requireName(const std::string& name) {
  const auto isAllowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c >= 0x80 ||
           std::string_view("_:<>,*- ").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (name.empty() || !std::ranges::all_of(name, isAllowed) || name == standalone::kReporter)
    throw Error("'" + name + "' is not a kernel's name, such as saxpy or blas::scale<float>");
}

/// Only the glue knows what an entry point needs besides its parameters.
void requireNoGlue(const std::string& file, const std::string& name, const standalone::Facts& facts) {
  const auto refuse = [&](const std::string& why) {
    throw Error("'" + name + "' of " + file + " needs inlay::launch: " + why);
  };
  if (facts.hasPhases) refuse("it has several phases");
  if (facts.hasConstantsToFill) {
    refuse(
        "the file has constant memory that each launch must fill; if this kernel uses none, transpile it "
        "alone with --entry");
  }
}

/// The same files and name give the same state, so that loading them again and again costs no memory.
const StandaloneState& load(const std::string& file, const std::string& name, standalone::Files files) {
  struct Loaded {
    std::mutex mutex;
    std::map<std::tuple<std::string, std::string, standalone::Files>, std::optional<StandaloneState>> states;
  };
  // Never destroyed: the registry holds their tables.
  static auto* const loaded = new Loaded;

  const standalone::Facts facts = standalone::readFacts(files, name);
  requireNoGlue(file, name, facts);
  const std::scoped_lock lock(loaded->mutex);
  auto& [source, state] = *loaded->states.try_emplace({file, name, std::move(files)}).first;
  if (!state)
    state.emplace(get<0>(source), get<1>(source), get<2>(source), facts.canFail, loaded->states.size());
  state->load();
  return *state;
}

}  // namespace
}  // namespace detail

StandaloneKernel::StandaloneKernel(const std::string& file, const std::string& name,
                                   const std::vector<std::string>& includeDirectories) {
  const runtime::DelayFork delay;
  detail::requireName(name);
  state_ = &detail::load(file, name, runtime::standalone::readFiles(file, includeDirectories));
}

}  // namespace inlay
