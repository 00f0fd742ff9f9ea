// The uploads of one Resident, and what launches have changed in them.
//
// As long as kernels only read the graph, each key has an upload. Once one writes it, there is a single
// upload for all kernels so far. When that must be made again, its changes are lent to the host's objects
// for the walk, and kept in a journal until they are downloaded.
#pragma once

#include <map>

#include "marshal/compared.hpp"
#include "marshal/journal.hpp"
#include "marshal/resident_upload.hpp"

namespace inlay::runtime {

/// Kernels with the same key take a graph alike.
using PartKey = std::pair<const glue::Layout*, const glue::Kernel*>;

inline PartKey keyOf(const glue::Kernel& kernel, std::size_t position) {
  return {kernel.arguments[position].layout, usesAddresses(kernel) ? &kernel : nullptr};
}

}  // namespace inlay::runtime

namespace inlay::detail {

class ResidentState {
 public:
  using Part = std::shared_ptr<const runtime::ResidentPart>;

  /// How one kernel takes the graph.
  struct Root {
    const glue::EntryPoint* entry;
    const glue::Kernel* kernel;
    std::size_t position;
    HostArgument argument;
    std::array<const void*, 2> view = {};  // a copy of the argument's value, if that does not last
    bool isOfElements = false;             // the view is of all that the graph contains

    const glue::Argument& declared() const { return kernel->arguments[position]; }
    runtime::PartKey key() const { return runtime::keyOf(*kernel, position); }
  };

  ResidentState(const void* graph, ResidentElements (*elements)(const void*), bool isWritable)
      : graph_(graph), elements_(elements), isWritable_(isWritable) {}
  ResidentState(const ResidentState&) = delete;
  ResidentState& operator=(const ResidentState&) = delete;
  ~ResidentState();

  bool has(runtime::PartKey key);
  /// Null if the graph does not match the kernel.
  Part obtain(Root root);
  /// Another argument is an object that the graph only points to. Later uploads hold it, until a refresh.
  void want(const void* object);
  /// Before a kernel starts that writes the part.
  void noteWrites(const runtime::ResidentPart& part, runtime::PartKey key, const char* entry);

  // Launches in progress keep what they use.
  void download();
  void refresh();
  void discard();

 private:
  class Loan;
  /// What a kernel's own walk has found.
  struct Facts {
    runtime::ResidentPart part;
    std::size_t objects;
  };

  HostArgument currentArgument(Root& root) const;
  runtime::Snapshot walk(Root& root) const;
  runtime::Snapshot walkAll(const glue::Kernel& merged);
  Facts examine(const runtime::Snapshot& snapshot);
  void uploadAlone(const Root& root, runtime::Snapshot snapshot, Facts facts);
  bool uploadTogether(Facts ofLast);
  void rejectStaleChanges();

  const void* graph_;
  ResidentElements (*elements_)(const void*);
  bool isWritable_;

  std::recursive_mutex mutex_;  // an extent may launch
  std::map<runtime::PartKey, Part> parts_;
  std::shared_ptr<const runtime::ResidentUpload> tracked_;
  std::vector<Root> roots_;  // that share it
  std::set<const void*> wanted_;
  runtime::Journal earlierChanges_;
  bool hasLentPointers_ = false;
  /// By the key of the kernel that has made the changes.
  std::map<runtime::PartKey, std::pair<Root, std::shared_ptr<const runtime::Unfetched>>> unfetched_;
  bool hasWarned_ = false;
};

}  // namespace inlay::detail
