#include "marshal/snapshot.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "inlay/error.hpp"
#include "launch/specialization.hpp"
#include "marshal/batcher.hpp"
#include "marshal/compared.hpp"
#include "marshal/matching.hpp"
#include "marshal/paths.hpp"
#include "marshal/range_index.hpp"
#include "marshal/resident_upload.hpp"

namespace inlay::runtime {
namespace {

using detail::HostArgument;
using glue::Form;
using glue::Layout;
using glue::View;
using Given = HostArgument::Given;

static_assert(sizeof(void*) == 8, "device pointers are laid out like the host's");

const std::byte* bytesAt(const void* address) { return static_cast<const std::byte*>(address); }

/// Where the walk is.
struct Cursor {
  const std::byte* host;
  std::size_t image;  // Range::kNoImage if the value is only checked
  const void* owner;  // as for Layout::extent
  RangeId range;
  std::size_t offset = 0;       // as in a Place
  std::size_t alternative = 0;  // of the innermost optional or variant

  bool hasImage() const { return image != Range::kNoImage; }

  Cursor advanced(std::size_t hostOffset, std::size_t deviceOffset) const {
    return {host + hostOffset, hasImage() ? image + deviceOffset : image, owner, range, offset + hostOffset,
            alternative};
  }
};

/// What a Pointer, Sequence or Set leads to, and how the kernel uses it.
struct Target {
  const void* data;
  std::size_t count;
  const Layout* element;
  bool listed;
  bool written;
  bool repeated;
  bool unread = false;
  const glue::LoopUse* use = nullptr;
  unsigned tag = 0;
  bool inBuffer = false;
  bool overwritten = false;
  const glue::HostType* gatherer = nullptr;
  bool isStored = false;
  bool isMark = false;
  std::size_t kind = 0;  // its place among a Set's cases
};

Target elementsOf(const Layout& layout, const void* data, std::size_t count) {
  const bool listed = layout.form == Form::Sequence || layout.indexed || count != 1;
  return {.data = data,
          .count = count,
          .element = layout.element,
          .listed = listed,
          .written = layout.written,
          .repeated = layout.repeated,
          .unread = layout.unread,
          .use = layout.use,
          .overwritten = layout.overwritten,
          .gatherer = layout.holder->gather != nullptr ? layout.holder : nullptr,
          .isStored = layout.isStored,
          .isMark = layout.form == Form::Pointer && layout.unread && !layout.isEnd && count == 0};
}

// Recursion follows only the nesting of a layout. Pointers put ranges on a stack, so chains may be any
// length.
class Walk {
 public:
  Walk(const glue::EntryPoint& entry, const glue::Kernel& kernel, std::span<const HostArgument> arguments,
       bool mayBatch = false)
      : out_{.entry = &entry, .kernel = &kernel},
        arguments_(arguments),
        mayBatch_(mayBatch && !usesAddresses(kernel)),
        index_(out_.ranges) {
    if (kernel.arguments.size() != arguments.size())
      throw Error("the kernel of '" + std::string(entry.name) + "' was made for other arguments");
    addresses_.reserve(arguments.size());
    for (const HostArgument& argument : arguments) addresses_.push_back(argument.value);
    out_.parameters.reserve(arguments.size());
    out_.ranges.reserve(2 * arguments.size());
  }

  /// These two give nothing if batches cannot serve.
  std::optional<Snapshot> forLaunch(ResidentParts residents) && {
    out_.residents = std::move(residents);
    for (std::size_t i = 0; i < arguments_.size() && !stopped(); ++i) {
      if (arguments_[i].resident == nullptr) {
        visitArgument(i);
      } else if (!out_.residents.empty() && out_.residents[i] != nullptr) {
        const std::size_t offset = addParameter(out_.residents[i]->parameter.size());
        out_.residents[i]->writeParameter(out_.bytes.data() + offset);
      }
    }
    return finish();
  }

  std::optional<Snapshot> forResidents(const std::set<const void*>& wanted) && {
    wanted_ = &wanted;
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      if (arguments_[i].resident != nullptr) visitArgument(i);
    }
    return finish();
  }

  Snapshot forChecks() && {
    keepsChecks_ = true;
    for (std::size_t i = 0; i < arguments_.size(); ++i) visitArgument(i);
    visitPending();
    return std::move(out_);
  }

 private:
  // How many objects ahead the walk asks for memory, since those of a graph may lie anywhere.
  static constexpr std::size_t kLookahead = 32;

  struct Pending {
    RangeId range;
    const void* owner;  // for the extents of elements that are pointers
    const glue::HostType* gatherer;
  };

  class Runs final : public glue::Gatherer {
   public:
    Runs(Walk& walk, const Pending& whole) : walk_(walk), whole_(whole) {}

    void add(const void* first, std::size_t count) override {
      const Range whole = walk_.out_.ranges[whole_.range];
      const std::size_t image =
          whole.hasImage() ? whole.image + done_ * whole.element->deviceSize : whole.image;
      const RangeId run = walk_.addRange({.host = bytesAt(first),
                                          .element = whole.element,
                                          .count = count,
                                          .image = image,
                                          .parentOffset = done_ * whole.element->hostSize,
                                          .parent = whole_.range,
                                          .kind = Range::Kind::Inline});
      walk_.visitEach(*whole.element, count, {bytesAt(first), image, whole_.owner, run});
      done_ += count;
    }

    void addCopies(const void* first, std::size_t count) override {
      const Range& whole = walk_.out_.ranges[whole_.range];
      std::copy_n(bytesAt(first), count * whole.element->deviceSize, walk_.out_.bytes.data() + whole.image);
    }

   private:
    Walk& walk_;
    Pending whole_;
    std::size_t done_ = 0;
  };

  std::optional<Snapshot> finish() {
    visitPending();
    if (batcher_.hasFailed() || (out_.matches && batcher_.overlapsRanges())) return std::nullopt;
    adaptMarks(out_);
    return std::move(out_);
  }

  bool isOfResidents() const { return wanted_ != nullptr; }
  bool stopped() const { return (!out_.matches && !keepsChecks_) || batcher_.hasFailed(); }

  static Place placeOf(const Cursor& at) { return {at.range, at.offset}; }

  RangeId addRange(const Range& range) {
    if (out_.ranges.size() == std::numeric_limits<RangeId>::max())
      throw Error("the arguments of '" + std::string(out_.entry->name) + "' lead to too many objects");
    out_.ranges.push_back(range);
    return static_cast<RangeId>(out_.ranges.size() - 1);
  }

  std::size_t addImage(std::size_t size) {
    const std::size_t offset = out_.bytes.size();
    out_.bytes.resize(offset + size);
    return offset;
  }

  std::size_t addParameter(std::size_t size) {
    if (size != 0) out_.parameters.push_back(out_.bytes.size());
    return addImage(size);
  }

  template <class T>
  void store(std::size_t image, T value) {
    std::memcpy(&out_.bytes[image], &value, sizeof(value));
  }

  void visitArgument(std::size_t position) {
    const glue::Argument& declared = out_.kernel->arguments[position];
    given_ = &arguments_[position];
    if (given_->fixedBy != nullptr) return takeFixed(given_->fixedBy->imageOf(*out_.kernel, position));
    if (declared.layout == nullptr || given_->given == Given::Later) return;
    const std::size_t image = addParameter(declared.layout->deviceSize);
    const RangeId id = addRange({.host = bytesAt(given_->value),
                                 .element = declared.layout,
                                 .image = image,
                                 .parentOffset = position,
                                 .kind = Range::Kind::Parameter,
                                 .live = declared.byReference});
    visit(*declared.layout, {bytesAt(given_->value), image, addresses_.data(), id});
  }

  void takeFixed(const std::vector<std::byte>* image) {
    if (image == nullptr) return void(out_.matches = false);
    const std::size_t offset = addParameter(image->size());
    std::ranges::copy(*image, out_.bytes.data() + offset);
  }

  // Depth first, so that an object is followed by what it leads to.
  void visitPending() {
    given_ = nullptr;
    std::ranges::reverse(pending_);
    while (!pending_.empty() && !stopped()) {
      const Pending next = pending_.back();
      pending_.pop_back();
      if (pending_.size() >= kLookahead)
        __builtin_prefetch(out_.ranges[pending_[pending_.size() - kLookahead].range].host);
      Range& range = out_.ranges[next.range];
      if (range.kind != Range::Kind::Checked) out_.uploads.push_back(next.range);
      if (range.kind == Range::Kind::Plain) continue;
      if (range.isBatch) {
        visitBatch(next.range);
        continue;
      }
      if (range.kind == Range::Kind::Converted) range.image = addImage(range.deviceSize());
      const std::ptrdiff_t earlier = std::ssize(pending_);
      if (Runs runs(*this, next); range.gathered) {
        next.gatherer->gather(range.host, runs);
      } else {
        visitEach(*range.element, range.count, {range.host, range.image, next.owner, next.range});
      }
      std::reverse(pending_.begin() + earlier, pending_.end());
    }
  }

  void visitBatch(RangeId id) {
    const std::size_t image = out_.ranges[id].image = addImage(out_.ranges[id].deviceSize());
    const Range batch = out_.ranges[id];
    const Layout& element = *batch.element;
    for (std::size_t i = 0; i < std::min(kLookahead, batch.count); ++i)
      __builtin_prefetch(out_.hostOf(batch, i));
    for (std::size_t i = 0; i < batch.count && !stopped(); ++i) {
      if (i + kLookahead < batch.count) __builtin_prefetch(out_.hostOf(batch, i + kLookahead));
      visit(element,
            {out_.hostOf(batch, i), image + i * element.deviceSize, nullptr, id, i * element.hostSize});
    }
  }

  void visitEach(const Layout& element, std::size_t count, const Cursor& first) {
    const bool leadsToObjects = element.form == Form::Set || element.form == Form::Pointer;
    if (leadsToObjects && count > kLookahead) return visitList(element, count, first);
    for (std::size_t i = 0; i < count && !stopped(); ++i) {
      visit(element, first.advanced(i * element.hostSize, i * element.deviceSize));
    }
  }

  // Reading a few in one tight loop lets the processor wait for all of their objects at once.
  void visitList(const Layout& pointer, std::size_t count, Cursor at) {
    if (pointer.deviceSize == 0) at.image = Range::kNoImage;
    const bool isLong = mayBatch_ && at.hasImage() && count >= Batches::kShortestList && count <= INT32_MAX &&
                        out_.ranges[at.range].element == &pointer && !out_.ranges[at.range].isBatch;
    const std::size_t earlier = out_.ranges.size();
    if (isLong) {
      batcher_.beginList(pointer, count);
    } else {
      index_.reserve(count);
      if (count > out_.ranges.capacity()) out_.ranges.reserve(out_.ranges.size() + 2 * count);
    }
    std::array<View, kLookahead> views;
    for (std::size_t done = 0; done < count && !stopped(); done += kLookahead) {
      const std::size_t some = std::min(kLookahead, count - done);
      for (std::size_t i = 0; i < some; ++i) views[i] = pointer.holder->read(at.host + i * pointer.hostSize);
      for (std::size_t i = 0; i < some && !isLong; ++i) index_.prefetch(views[i].data);
      for (std::size_t i = 0; i < some; ++i, at = at.advanced(pointer.hostSize, pointer.deviceSize)) {
        if (pointer.form != Form::Set) {
          visitPointer(pointer, at);
        } else if (!isLong || !addToOpenBatch(pointer, at, views[i], done + i)) {
          visitSet(pointer, at, views[i]);
        }
      }
    }
    if (isLong) endBatches(earlier);
  }

  bool addToOpenBatch(const Layout& set, const Cursor& at, const View& view, std::size_t position) {
    const glue::Case* match = matcher_.caseOf(set, view.type);
    const std::optional<Link> object =
        match != nullptr ? batcher_.addToOpen(match - set.cases.data(), view.data, position) : std::nullopt;
    if (!object) return false;
    storeLink(at, {object->range, object->index, match->tag});
    if (set.distinct != 0) checkDistinct(set.distinct, *object, at);
    return true;
  }

  void endBatches(std::size_t firstRange) {
    batcher_.endList();
    std::size_t size = out_.bytes.size();
    for (auto id = static_cast<RangeId>(firstRange); id < out_.ranges.size(); ++id) {
      if (!out_.ranges[id].isBatch) continue;
      pending_.push_back({id, nullptr, nullptr});
      size += out_.ranges[id].deviceSize();
    }
    // Growing step by step would need room for two copies.
    if (size > 2 * out_.bytes.capacity()) out_.bytes.reserve(size + size / 8);
  }

  void visit(const Layout& layout, Cursor at) {
    if (layout.deviceSize == 0) at.image = Range::kNoImage;
    switch (layout.form) {
      case Form::Bytes: return visitBytes(layout, at);
      case Form::Record: return visitRecord(layout, at);
      case Form::Array: return visitEach(*layout.element, layout.count, at);
      case Form::Embedded: return visitEmbedded(layout, at);
      case Form::Indirect: return visitInline(layout, at, layout.holder->read(at.host).data);
      case Form::Alternative:
        return at.alternative == layout.count ? visitInline(layout, at, at.host) : void();
      case Form::Null: return visitNull(layout, at);
      case Form::Constant: return visitConstant(layout, at);
      case Form::Choice: return visitChoice(layout, at);
      case Form::Pointer: return visitPointer(layout, at);
      case Form::Sequence: return visitSequence(layout, at);
      case Form::Set: return visitSet(layout, at, layout.holder->read(at.host));
    }
  }

  void visitBytes(const Layout& layout, const Cursor& at) {
    if (at.hasImage()) copyNumbers(&out_.bytes[at.image], at.host, layout.deviceSize);
  }

  void visitRecord(const Layout& layout, Cursor at) {
    if (layout.toDiscriminant != 0)
      at.alternative = layout.count - std::to_integer<std::size_t>(at.host[layout.toDiscriminant]);
    for (const glue::Member& member : layout.members) {
      Cursor inner = at.advanced(member.hostOffset, member.deviceOffset);
      inner.owner = at.host;
      member.layout->form == Form::Bytes ? visitBytes(*member.layout, inner) : visit(*member.layout, inner);
    }
  }

  void visitEmbedded(const Layout& layout, const Cursor& at) {
    const View view = layout.holder->read(at.host);
    if (check(layout, at, view, view.data != nullptr && matcher_.isBound(layout, view.type)))
      visitInline(layout, at, bytesAt(view.data) - layout.baseOffset);
  }

  void visitInline(const Layout& layout, const Cursor& at, const void* data) {
    const Range& parent = out_.ranges[at.range];
    Range range{.host = bytesAt(data),
                .element = layout.element,
                .image = at.image,
                .parentOffset = placeOf(at).offset,
                .parent = at.range,
                .kind = Range::Kind::Inline,
                .live = parent.live,
                .own = parent.own};
    if (layout.form == Form::Embedded) {
      range.live = true;
      range.own = parent.own && range.begin() >= parent.begin() && range.begin() < parent.end();
    }
    visit(*layout.element, {range.host, at.image, at.owner, addRange(range)});
  }

  void visitNull(const Layout& layout, const Cursor& at) {
    const View view = layout.holder->read(at.host);
    check(layout, at, view, view.data == nullptr);
  }

  void visitConstant(const Layout& layout, const Cursor& at) {
    check(layout, at, {at.host}, std::memcmp(at.host, layout.expected, layout.hostSize) == 0);
  }

  void visitChoice(const Layout& layout, const Cursor& at) {
    const glue::Case* match = matcher_.caseOf(layout, functionAt(at.host));
    if (check(layout, at, {at.host}, match != nullptr) && at.hasImage())
      store(at.image, static_cast<int>(match->tag));
  }

  void visitSet(const Layout& layout, const Cursor& at, const View& view) {
    out_.relinks |= layout.isAssigned;
    if (view.data == nullptr) return;
    const glue::Case* match = matcher_.caseOf(layout, view.type);
    if (!check(layout, at, view, match != nullptr)) return;
    const std::optional<Link> object =
        link(at, {.data = view.data,
                  .count = 1,
                  .element = match->element,
                  .listed = false,
                  .written = match->written,
                  .repeated = match->repeated,
                  .use = match->use,
                  .tag = match->tag,
                  .isStored = match->isStored,
                  .kind = static_cast<std::size_t>(match - layout.cases.data())});
    if (object && layout.distinct != 0) checkDistinct(layout.distinct, *object, at);
  }

  void checkDistinct(unsigned number, Link object, const Cursor& at) {
    const Range& range = out_.ranges[object.range];
    const std::size_t bit =
        range.isBatch ? 2 * (range.parentOffset + object.index) + 1 : std::size_t{2} * object.range;
    if (number >= met_.size()) met_.resize(number + 1);
    std::vector<bool>& met = met_[number];
    if (bit >= met.size()) met.resize(2 * bit + 1);
    if (met[bit] && !out_.duplicate) out_.duplicate = placeOf(at);
    met[bit] = true;
  }

  void visitPointer(const Layout& layout, const Cursor& at) {
    out_.relinks |= layout.isAssigned;
    const HostArgument* given = givenAt(at);
    if (given != nullptr && given->given == Given::BufferForPointer) {
      linkBuffer(layout, at, *given);
      return;
    }
    const bool counted = given != nullptr && given->given == Given::RangeForPointer;
    // An empty range has no object whose type could be read.
    const View view = counted && given->bytes == 0 ? View{given->data} : layout.holder->read(at.host);
    if (view.data == nullptr) return;
    if (layout.bound != nullptr && !check(layout, at, view, matcher_.isBound(layout, view.type))) return;
    const std::size_t count = counted ? given->bytes / layout.element->hostSize : extentOf(layout, at, view);
    link(at, elementsOf(layout, bytesAt(view.data) - layout.baseOffset, count));
  }

  void visitSequence(const Layout& layout, const Cursor& at) {
    std::size_t count = 0;
    if (const HostArgument* given = givenAt(at)) {
      count = linkBuffer(layout, at, *given);
    } else {
      const View view = layout.holder->read(at.host);
      link(at, elementsOf(layout, view.data, view.count));
      count = view.count;
    }
    if (at.hasImage()) store(at.image + sizeof(void*), count);
  }

  /// The range or Buffer that the value stands for, if any.
  const HostArgument* givenAt(const Cursor& at) const {
    return given_ != nullptr && given_->value == at.host && given_->given != Given::Value ? given_ : nullptr;
  }

  std::size_t extentOf(const Layout& layout, const Cursor& at, const View& view) {
    // There may be no memory behind a pointer that is only compared or overwritten.
    const bool isWanted = isOfResidents() && wanted_->contains(bytesAt(view.data) - layout.baseOffset);
    if (layout.isEnd || (layout.unread && !isWanted)) return 0;
    const bool parameter = at.owner == addresses_.data();
    if (layout.extent == nullptr) {
      if (layout.indexed && at.hasImage() && out_.problem.empty()) {
        refuse(at, std::string("is indexed or cast to a larger type by the kernel, but its number of "
                               "elements is unknown; ") +
                       (parameter ? "pass a span, or add the argument" : "add the member") +
                       " under 'extents' in the configuration");
      }
      return 1;
    }
    if (parameter && isOfResidents()) {
      refuse(at, "has an extent, which may differ from launch to launch; make the Resident from a container");
      return 0;
    }
    // The expression would see an empty vector in the Buffer's place.
    if (parameter && std::ranges::count(arguments_, Given::BufferForVector, &HostArgument::given) != 0) {
      if (!at.hasImage()) return 0;
      refuse(at, "has an extent, which cannot be computed when a Buffer stands for a vector; pass a span");
      return 0;
    }
    const auto count = static_cast<std::ptrdiff_t>(layout.extent(at.owner));
    if (count >= 0) return count;
    refuse(at, "has an extent of " + std::to_string(count) +
                   "; correct it under 'extents' in the configuration, or if it is an Eigen::Map, make its "
                   "strides positive");
    return 0;
  }

  /// Returns the number of elements.
  std::size_t linkBuffer(const Layout& layout, const Cursor& at, const HostArgument& buffer) {
    if (!at.hasImage()) return 0;
    if (layout.element->form != Form::Bytes) {
      refuse(at, "is a Buffer, but its elements have another form on the device; pass host memory");
      return 0;
    }
    Target target = elementsOf(layout, buffer.data, buffer.bytes / layout.element->hostSize);
    target.inBuffer = true;
    link(at, target);
    return target.count;
  }

  /// Returns what it has stored, unless that is an address already.
  std::optional<Link> link(const Cursor& at, const Target& target) {
    const bool plain = target.element->form == Form::Bytes;
    if (target.data == nullptr || (plain && !at.hasImage())) return std::nullopt;
    out_.relinks |= target.isStored;
    const auto kind = !at.hasImage()                        ? Range::Kind::Checked
                      : target.inBuffer                     ? Range::Kind::Buffer
                      : plain && target.gatherer == nullptr ? Range::Kind::Plain
                                                            : Range::Kind::Converted;
    const Range range{.host = bytesAt(target.data),
                      .element = target.element,
                      .count = target.count,
                      .parentOffset = placeOf(at).offset,
                      .parent = at.range,
                      .kind = kind,
                      .listed = target.listed,
                      .written = target.written && at.hasImage(),
                      .repeated = target.repeated && at.hasImage(),
                      .unread = target.unread && !isOfResidents(),  // other arguments may read a Resident
                      .overwritten = target.overwritten && !isOfResidents(),
                      .isMark = target.isMark,
                      .gathered = target.gatherer != nullptr};
    if (!at.hasImage()) return reach(at, range, target.gatherer), std::nullopt;
    if (const std::byte* address = residentAddressOf(range)) {
      out_.leadsIntoResident = true;
      out_.ordersResident |= target.use != nullptr && target.use->isOrdered;
      store(at.image,
            std::uint64_t{target.tag} << glue::kTagShift | reinterpret_cast<std::uintptr_t>(address));
      return std::nullopt;
    }
    std::optional<Link> object = batcher_.reach(range, target.use, target.kind);
    if (!object) {
      const RangeId id = reach(at, range, target.gatherer);
      if (target.use != nullptr) out_.uses.push_back({id, target.use, placeOf(at)});
      object = {id, 0, 0};
    }
    storeLink(at, {object->range, object->index, target.tag});
    return object;
  }

  void storeLink(const Cursor& at, Link object) {
    store(at.image, object.packed());
    LinkRow* row = out_.links.empty() ? nullptr : &out_.links.back();
    if (row == nullptr || row->count == UINT16_MAX || row->image + row->count * sizeof(void*) != at.image)
      row = &out_.links.emplace_back(LinkRow{at.image, 0});
    ++row->count;
  }

  const std::byte* residentAddressOf(const Range& range) const {
    if (range.written || range.gathered || range.kind == Range::Kind::Buffer) return nullptr;
    for (const auto& resident : out_.residents) {
      if (resident == nullptr) continue;
      if (const std::byte* address = resident->upload->addressOf(range, *out_.kernel)) return address;
    }
    return nullptr;
  }

  /// Adds the range, unless it is known.
  RangeId reach(const Cursor& at, const Range& range, const glue::HostType* gatherer) {
    out_.writes = out_.writes || range.written;
    if (const std::optional<RangeId> id = index_.find(range)) {
      Range& known = out_.ranges[*id];
      const Claim claim{*id, range.written && !known.written, range.repeated && !known.repeated, placeOf(at)};
      known.unread = known.unread && range.unread;
      known.isMark = known.isMark || range.isMark;
      known.overwritten = known.overwritten || range.overwritten;
      if (claim.written) known.written = true;
      out_.meetsWrittenAgain |= known.written && known.isPlain();
      if (claim.repeated) known.repeated = true;
      if (claim.written || claim.repeated) out_.claims.push_back(claim);
      return *id;
    }
    const RangeId id = addRange(range);
    index_.add(id);
    if (range.kind != Range::Kind::Buffer) pending_.push_back({id, at.owner, gatherer});
    return id;
  }

  /// Records whether the value is what the kernel was made for, and returns that.
  bool check(const Layout& layout, const Cursor& at, const View& view, bool matches) {
    if (!matches) out_.matches = false;
    if (keepsChecks_) out_.checks.push_back({placeOf(at), &layout, view.data, view.type, matches});
    return matches;
  }

  // Not thrown at once: another kernel may be the one that matches.
  void refuse(const Cursor& at, const std::string& why) {
    if (out_.problem.empty()) out_.problem = "'" + spell(out_, placeOf(at)) + "' " + why;
  }

  Snapshot out_;
  std::span<const HostArgument> arguments_;
  bool mayBatch_;
  bool keepsChecks_ = false;
  const HostArgument* given_ = nullptr;  // the argument that is being visited
  const std::set<const void*>* wanted_ = nullptr;
  Scratch<const void*> addresses_;
  Scratch<Pending> pending_;
  std::vector<std::vector<bool>> met_;  // by Layout::distinct
  RangeIndex index_;
  Batcher batcher_{out_, index_};
  Matcher matcher_;
};

}  // namespace

Snapshot takeSnapshot(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                      std::span<const HostArgument> arguments, ResidentParts residents) {
  // What may lead into a Resident is compared with it range by range.
  const bool mayBatch = std::ranges::none_of(arguments, &HostArgument::resident);
  std::optional<Snapshot> snapshot = Walk(entry, kernel, arguments, mayBatch).forLaunch(std::move(residents));
  return snapshot ? *std::move(snapshot) : takeSnapshotOfEach(entry, kernel, arguments);
}

Snapshot takeSnapshotOfResidents(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                                 std::span<const HostArgument> arguments,
                                 const std::set<const void*>& wanted) {
  std::optional<Snapshot> snapshot = Walk(entry, kernel, arguments, true).forResidents(wanted);
  return snapshot ? *std::move(snapshot) : Walk(entry, kernel, arguments).forResidents(wanted).value();
}

Snapshot takeSnapshotOfEach(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                            std::span<const HostArgument> arguments) {
  return Walk(entry, kernel, arguments).forLaunch({}).value();
}

Snapshot takeChecks(const glue::EntryPoint& entry, const glue::Kernel& kernel,
                    std::span<const HostArgument> arguments) {
  return Walk(entry, kernel, arguments).forChecks();
}

}  // namespace inlay::runtime
