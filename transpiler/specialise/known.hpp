// What is known of a value, or of where a place lies, before the kernel runs.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "ir/type.hpp"
#include "specialise/live_graph.hpp"

namespace inlay {

struct Known {
  enum class Kind : std::uint8_t {
    Nothing,
    Number,   // an integer, or a null pointer
    At,       // `number` bytes into the block `index`
    Among,    // one of several Targets
    Parts,    // a record or an array, of which some parts are known
    Holding,  // a local, whose value is known
  };
  Kind kind = Kind::Nothing;
  unsigned tag = 0;
  std::uint32_t index = 0;  // for the last three, in a table of Knowledge
  Int number = 0;

  static Known of(Int number) { return {.kind = Kind::Number, .number = number}; }
  static Known at(std::uint32_t block, Int offset, unsigned tag = 0) {
    return {Kind::At, tag, block, offset};
  }

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  [[nodiscard]] bool isExact() const { return is(Kind::Number) || is(Kind::At); }
  [[nodiscard]] bool isZero() const { return is(Kind::Number) && number == 0; }
  auto operator<=>(const Known&) const = default;
};

/// A place in one block, or the same place in any element of a group of blocks.
struct Target {
  bool isGroup;
  std::uint32_t index;
  std::int64_t offset;
  unsigned tag;

  auto operator<=>(const Target&) const = default;
};

struct Targets {
  std::vector<Target> places = {};
  bool mayBeNull = false;

  [[nodiscard]] bool hasGroups() const { return !places.empty() && places.back().isGroup; }
  auto operator<=>(const Targets&) const = default;
};

/// A member, a base, or else an element.
struct KnownPart {
  const Field* field;
  const Record* base;
  Known value = {};
  std::size_t element = 0;

  auto operator<=>(const KnownPart&) const = default;
};

/// Interns the compound forms of Known, so that equal ones compare equal, and combines them.
class Knowledge {
 public:
  /// More places than this are only known by their groups.
  static constexpr std::size_t kMostPlaces = 16;

  explicit Knowledge(const LiveGraph& graph) : graph_(graph) {}

  Known among(Targets targets);
  /// Nothing unless it is a pointer into the graph, or null.
  [[nodiscard]] std::optional<Targets> targetsOf(Known pointer) const;

  Known record(std::vector<KnownPart> parts);
  [[nodiscard]] std::span<const KnownPart> partsOf(Known record) const;
  [[nodiscard]] Known partOf(Known record, const KnownPart& which) const;
  Known withPart(Known whole, const KnownPart& part);

  Known holding(Known value);
  [[nodiscard]] Known heldBy(Known place) const { return held_.values[place.index]; }

  /// What holds for both.
  Known join(Known one, Known other);
  /// Forgets which objects its pointers lead to, but not their groups.
  Known widened(Known value);
  /// `value` with `change` applied to each number and pointer, which is told the member that it is, if any.
  Known transformed(Known value, const std::function<Known(Known, const Field*)>& change,
                    const Field* field = nullptr);
  /// Forgets what is reached through more than so many `locals`.
  Known shortened(Known value, std::size_t locals);
  [[nodiscard]] bool anyLeaf(Known value, const std::function<bool(Known)>& test) const;

 private:
  template <class Value>
  struct Table {
    std::deque<Value> values;
    std::map<Value, std::uint32_t> numbers;

    std::uint32_t numberOf(Value value) {
      const auto [entry, isNew] = numbers.try_emplace(value, static_cast<std::uint32_t>(values.size()));
      if (isNew) values.push_back(std::move(value));
      return entry->second;
    }
  };

  /// False if a block has no element to speak for it, as one that only marks the end of an array.
  bool keepOnlyGroups(Targets& targets) const;

  const LiveGraph& graph_;
  Table<Targets> targets_;
  Table<std::vector<KnownPart>> records_;
  Table<Known> held_;
};

}  // namespace inlay
