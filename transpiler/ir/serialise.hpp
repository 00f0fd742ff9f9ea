// The tree as bytes, which the glue carries so that a program can specialise its kernels.
#pragma once

#include <string>
#include <string_view>

#include "ir/kernel.hpp"
#include "ir/program.hpp"

namespace inlay {

/// What the stages after `simplify` need of a kernel: the `functions` that it reaches, and its arguments.
/// Other functions lose their bodies, and source files their text.
std::string serialise(const Kernel& kernel, const std::vector<Function*>& functions);
Kernel deserialiseKernel(Program& program, std::string_view bytes);

/// A serialised kernel, and what the run that made it had been told or went on to decide.
struct PortableKernel {
  std::string tree;
  std::set<unsigned> tagsInColumns;
  unsigned recursionLimit = 0;
  bool keepsCalls = false;
  std::vector<std::string> includes;
  std::set<std::string> identifiers;  // in those headers
  std::string release;
  std::vector<std::string> sourceFiles;
  bool mapsLines = false;
};

/// The bytes start with a line that has the version of their format.
std::string serialise(const PortableKernel& kernel);
/// Throws std::runtime_error if that is not this library's.
PortableKernel deserialisePortable(std::string_view bytes);

}  // namespace inlay
