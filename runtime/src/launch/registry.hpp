// The entry points of this process and their compiled modules.
#pragma once

#include <vector>

#include "device.hpp"
#include "inlay/glue.hpp"
#include "inlay/launch.hpp"
#include "launch/phases.hpp"

namespace inlay::runtime {

/// Throws if no glue has registered the function.
const glue::EntryPoint& findEntryPoint(const glue::EntryKey& key);

/// A kernel that is ready to run. It lasts as long as the process, unless it is specialised.
struct LoadedKernel {
  LoadedKernel(Program& program, const glue::Kernel& kernel);

  std::unique_ptr<Launchable> launchable;
  Phases phases;
};

/// What a module is compiled for, as glue::Module's `isWatched` and `mayOverlap` say.
enum class Build : unsigned char { Plain, Watched, ForOverlaps };

/// A kernel of a registered entry point, with these bodies. The first use compiles its variant of the module.
LoadedKernel& loadKernel(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                         std::span<const Body> bodies, Build build = Build::Plain);

/// For a specialised kernel, once no launch uses it.
void unloadKernel(const glue::Kernel& kernel);

/// What a program was made from.
struct Source {
  const glue::Module* module;
  std::vector<const glue::Kernel*> kernels;
};

std::vector<Source> loadedSources();

}  // namespace inlay::runtime
