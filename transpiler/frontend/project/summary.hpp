// What one source could contribute to a kernel, in a form that outlives its syntax tree.
#pragma once

#include <llvm/Support/xxhash.h>

#include <cstdint>
#include <string>
#include <vector>

namespace inlay::frontend {

/// What a source can be wanted for. Those that come first are served first, as their sources often have the
/// rest too.
enum class Topic : std::uint8_t {
  EntryPoints,
  StandIns,         // intrinsics without a body, for which the glue defines one
  Definitions,      // of a function, a global or a class, by its link name
  Declarations,     // likewise, through which the glue can name it
  Implementations,  // of an interface, by its link name
  Callables,        // that the source converts to a std::function or a pointer, by that type's spelling
  Writes,           // to a global
  Addresses,        // of a constant
  QualifiedNames,
  SimpleNames,
  Bindables,  // polymorphic classes, and functions that pointers may lead to
};

struct Question {
  Question(Topic topic, llvm::StringRef subject = "")
      : topic(topic), hash(llvm::xxh3_64bits(subject) + static_cast<std::uint64_t>(topic)) {}
  auto operator<=>(const Question&) const = default;

  Topic topic;
  std::uint64_t hash;
};

/// One answer to a question. Sources that include the same header give the same ones, so one of them is
/// enough.
struct Offer {
  bool operator==(const Offer&) const = default;

  std::uint64_t question;
  std::uint64_t answer : 63;
  std::uint64_t isHome : 1;  // the source has code for it, and so is likely to be needed anyway
};

struct Summary {
  std::vector<std::string> files;       // all that were read
  std::vector<std::uint64_t> contents;  // a hash of each
  std::vector<Offer> offers;            // sorted
  std::vector<std::string> names;       // of its own classes and functions, to suggest for a misspelt one
};

}  // namespace inlay::frontend
