#include "marshal/snapshot.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "inlay/error.hpp"

namespace inlay::runtime {
namespace {

using detail::HostArgument;
using glue::Form;
using glue::Layout;
using glue::View;
using Given = HostArgument::Given;

static_assert(sizeof(void*) == 8, "device pointers are laid out like the host's");

const std::byte* bytesAt(const void* address) { return static_cast<const std::byte*>(address); }

bool isBound(const Layout& layout, const View& view) {
  if (layout.bound == nullptr || view.type == nullptr) return true;
  if (layout.bound->type == nullptr) return std::string_view(view.type->name()) == layout.bound->name;
  return layout.bound->internal ? view.type == layout.bound->type : *view.type == *layout.bound->type;
}

struct RangeKey {
  Range::Kind kind;
  const void* data;
  std::size_t count;
  const Layout* element;
  bool operator==(const RangeKey&) const = default;
};

struct HashRangeKey {
  std::size_t operator()(const RangeKey& key) const noexcept {
    return std::hash<const void*>()(key.data) + 31 * key.count;
  }
};

/// Where the walk is.
struct Cursor {
  const std::byte* host;
  std::optional<std::size_t> image;  // none if the value is only checked
  Path path;
  const void* owner;  // as for Layout::extent
  std::size_t range;  // as for Leaf::range
  bool live;          // not a copy made for the call

  Cursor advanced(std::size_t hostOffset, std::size_t deviceOffset) const {
    Cursor next = *this;
    next.host += hostOffset;
    if (next.image) *next.image += deviceOffset;
    return next;
  }
};

// Recursion follows only the nesting of a layout. Pointers add ranges to a queue, so chains may be any
// length.
class Walk {
 public:
  Walk(Snapshot& snapshot, std::span<const HostArgument> arguments) : out_(snapshot), arguments_(arguments) {
    for (const HostArgument& argument : arguments) addresses_.push_back(argument.value);
  }

  void run() {
    for (std::size_t i = 0; i < arguments_.size(); ++i)
      visitArgument(out_.kernel->arguments[i], arguments_[i]);
    for (std::size_t i = 0; i < out_.ranges.size(); ++i) visitElements(i);
  }

 private:
  std::size_t addImage(std::size_t size) {
    const std::size_t offset = out_.bytes.size();
    out_.bytes.resize(offset + size);
    return offset;
  }

  void visitArgument(const glue::Argument& declared, const HostArgument& argument) {
    if (declared.layout == nullptr) return;
    const std::size_t image = addImage(declared.layout->deviceSize);
    if (declared.layout->deviceSize != 0) out_.parameters.push_back(image);
    visit(*declared.layout, {.host = bytesAt(argument.value),
                             .image = image,
                             .path = out_.paths.child(Paths::kRoot, declared.name),
                             .owner = addresses_.data(),
                             .range = Leaf::kParameter,
                             .live = declared.byReference});
  }

  void visitElements(std::size_t index) {
    const Range range = out_.ranges[index];  // a copy, since the walk adds ranges
    if (range.element->form == Form::Bytes) return;
    std::optional<std::size_t> image;
    if (range.kind == Range::Kind::Converted) image = out_.ranges[index].image = addImage(range.deviceSize());
    visitEach(*range.element, range.count,
              {.host = range.host,
               .image = image,
               .path = range.path,
               .owner = range.owner,
               .range = index,
               .live = true});
  }

  void visitEach(const Layout& element, std::size_t count, const Cursor& first) {
    for (std::size_t i = 0; i < count; ++i) {
      visit(element, first.advanced(i * element.hostSize, i * element.deviceSize));
    }
  }

  void visit(const Layout& layout, Cursor at) {
    if (layout.deviceSize == 0) at.image.reset();
    switch (layout.form) {
      case Form::Bytes: visitBytes(layout, at); break;
      case Form::Record: visitRecord(layout, at); break;
      case Form::Array: visitEach(*layout.element, layout.count, at); break;
      case Form::Embedded: visitEmbedded(layout, at); break;
      case Form::Null: visitNull(layout, at); break;
      case Form::Pointer: visitPointer(layout, at); break;
      case Form::Sequence: visitSequence(layout, at); break;
    }
  }

  void visitBytes(const Layout& layout, const Cursor& at) {
    if (!at.image) return;
    std::memcpy(&out_.bytes[*at.image], at.host, layout.deviceSize);
    if (!at.live) return;
    const auto address = reinterpret_cast<std::uintptr_t>(at.host);
    const bool within = at.range != Leaf::kParameter && address >= out_.ranges[at.range].begin() &&
                        address < out_.ranges[at.range].end();
    out_.leaves.push_back({.host = at.host,
                           .size = layout.deviceSize,
                           .image = *at.image,
                           .range = at.range,
                           .path = at.path,
                           .withinRange = within});
  }

  void visitRecord(const Layout& layout, const Cursor& at) {
    for (const glue::Member& member : layout.members) {
      Cursor inner = at.advanced(member.hostOffset, member.deviceOffset);
      inner.path = out_.paths.child(at.path, member.name);
      inner.owner = at.host;
      visit(*member.layout, inner);
    }
  }

  void visitEmbedded(const Layout& layout, Cursor at) {
    const View view = layout.holder->read(at.host);
    if (!check(layout, at.path, view, view.data != nullptr && isBound(layout, view))) return;
    at.host = bytesAt(view.data);
    at.live = true;
    visit(*layout.element, at);
  }

  void visitNull(const Layout& layout, const Cursor& at) {
    const View view = layout.holder->read(at.host);
    check(layout, at.path, view, view.data == nullptr);
  }

  void visitPointer(const Layout& layout, const Cursor& at) {
    const HostArgument* given = givenAt(at.host);
    if (given != nullptr && given->given == Given::BufferForPointer) {
      linkBuffer(layout, at, *given);
      return;
    }
    const bool counted = given != nullptr && given->given == Given::RangeForPointer;
    // An empty range has no object whose type could be read.
    View view = counted && given->bytes == 0 ? View{given->data} : layout.holder->read(at.host);
    if (view.data == nullptr) return;
    if (layout.bound != nullptr && !check(layout, at.path, view, isBound(layout, view))) return;
    view.count = counted ? given->bytes / layout.element->hostSize : extentOf(layout, at);
    link(layout, at, view);
  }

  void visitSequence(const Layout& layout, const Cursor& at) {
    std::size_t count = 0;
    if (const HostArgument* given = givenAt(at.host)) {
      count = linkBuffer(layout, at, *given);
    } else {
      const View view = layout.holder->read(at.host);
      link(layout, at, view);
      count = view.count;
    }
    if (at.image) std::memcpy(&out_.bytes[*at.image + sizeof(void*)], &count, sizeof(count));
  }

  /// The range or Buffer that the parameter at `host` stands for, if any.
  const HostArgument* givenAt(const void* host) const {
    const auto found = std::ranges::find_if(arguments_, [&](const HostArgument& argument) {
      return argument.value == host && argument.given != Given::Value;
    });
    return found == arguments_.end() ? nullptr : &*found;
  }

  std::size_t extentOf(const Layout& layout, const Cursor& at) {
    const bool parameter = at.owner == addresses_.data();
    if (layout.extent == nullptr) {
      if (layout.indexed && at.image) {
        refuse(at.path, std::string("is indexed by the kernel, but its number of elements is unknown; ") +
                            (parameter ? "pass a span, or add the argument" : "add the member") +
                            " under 'extents' in the configuration");
      }
      return 1;
    }
    // The expression would see an empty vector in the Buffer's place.
    if (parameter && std::ranges::count(arguments_, Given::BufferForVector, &HostArgument::given) != 0) {
      if (!at.image) return 0;
      refuse(at.path,
             "has an extent, which cannot be computed when a Buffer stands for a vector; pass a span");
      return 0;
    }
    return layout.extent(at.owner);
  }

  void link(const Layout& layout, const Cursor& at, const View& view) {
    if (!at.image) {
      addRange(Range::Kind::Checked, layout, at, view);
    } else {
      addRange(layout.element->form == Form::Bytes ? Range::Kind::Plain : Range::Kind::Converted, layout, at,
               view);
    }
  }

  /// Returns the number of elements.
  std::size_t linkBuffer(const Layout& layout, const Cursor& at, const HostArgument& buffer) {
    if (!at.image) return 0;
    if (layout.element->form != Form::Bytes) {
      refuse(at.path, "is a Buffer, but its elements have another form on the device; pass host memory");
      return 0;
    }
    const std::size_t count = buffer.bytes / layout.element->hostSize;
    addRange(Range::Kind::Buffer, layout, at, {buffer.data, count});
    return count;
  }

  void addRange(Range::Kind kind, const Layout& layout, const Cursor& at, const View& view) {
    if (view.data == nullptr) return;
    const auto [known, added] =
        indices_.try_emplace({kind, view.data, view.count, layout.element}, out_.ranges.size());
    if (added) {
      out_.ranges.push_back({.kind = kind,
                             .host = bytesAt(view.data),
                             .count = view.count,
                             .element = layout.element,
                             .owner = at.owner,
                             .path = at.path});
    }
    if (!at.image) return;
    Range& range = out_.ranges[known->second];
    if (layout.written && !range.writtenAs) range.writtenAs = at.path;
    if (layout.repeated && !range.repeatedAs) range.repeatedAs = at.path;
    out_.links.push_back({.image = *at.image, .range = known->second});
  }

  /// Records whether the value at `path` is what the kernel was made for, and returns that.
  bool check(const Layout& layout, Path path, const View& view, bool matches) {
    if (matches) {
      if (out_.matched.size() <= path) out_.matched.resize(path + 1);
      out_.matched[path] = true;
      return true;
    }
    Mismatch& mismatch = out_.mismatches[path];
    mismatch.expected = &layout;
    const Mismatch::Found found{.null = view.data == nullptr, .type = view.type};
    if (std::ranges::count(mismatch.found, found) == 0) mismatch.found.push_back(found);
    return false;
  }

  // Not thrown at once: another kernel may be the one that matches.
  void refuse(Path path, const std::string& why) {
    if (out_.problem.empty()) out_.problem = "'" + out_.paths.spell(path) + "' " + why;
  }

  Snapshot& out_;
  std::span<const HostArgument> arguments_;
  std::vector<const void*> addresses_;
  std::unordered_map<RangeKey, std::size_t, HashRangeKey> indices_;
};

}  // namespace

Snapshot takeSnapshot(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                      std::span<const HostArgument> arguments) {
  if (kernel.arguments.size() != arguments.size()) {
    throw Error("the kernel of '" + std::string(entry.name) + "' was made for other arguments");
  }
  Snapshot snapshot{.kernel = &kernel, .paths = Paths(entry.name)};
  Walk(snapshot, arguments).run();
  return snapshot;
}

}  // namespace inlay::runtime
