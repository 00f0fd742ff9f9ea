#include "tables.hpp"

#include <algorithm>
#include <cstdlib>
#include <deque>

#include "system.hpp"

namespace inlay::test {
namespace {

template <class T>
T& store(T value) {
  static std::deque<T> values;
  return values.emplace_back(std::move(value));
}

// Tests neither read nor fill the user's cache.
const runtime::TemporaryDirectory kCache;
const int kCacheChosen = setenv("INLAY_CACHE_DIR", kCache.path().c_str(), 1);

}  // namespace

Layout* keep(const Layout& layout) { return &store(layout); }
const glue::HostType* keep(const glue::HostType& type) { return &store(type); }

const Layout* record(std::size_t hostSize, std::size_t deviceSize, std::vector<glue::Member> members) {
  std::size_t alignment = 1;
  for (const glue::Member& member : members) alignment = std::max(alignment, member.layout->deviceAlignment);
  return keep({.form = Form::Record,
               .hostSize = hostSize,
               .deviceSize = deviceSize,
               .deviceAlignment = alignment,
               .members = store(std::move(members))});
}

Layout* indirect(Form form, Reader read, const Layout* element, Use use) {
  return keep({.form = form,
               .hostSize = sizeof(void*),
               .deviceSize = (form == Form::Sequence ? 2 : 1) * sizeof(void*),
               .deviceAlignment = alignof(void*),
               .element = element,
               .holder = keep(glue::HostType{.read = read}),
               .extent = use.extent,
               .indexed = use.indexed,
               .written = use.written,
               .repeated = use.repeated,
               .unread = use.unread});
}

const Layout* embedded(Reader read, const std::type_info* bound, const Layout* element) {
  Layout* layout = indirect(Form::Embedded, read, element);
  layout->deviceSize = element->deviceSize;
  layout->deviceAlignment = element->deviceAlignment;
  if (bound != nullptr) layout->bound = keep(glue::HostType{.type = bound});
  return layout;
}

const Layout* null(Reader read) {
  return keep({.form = Form::Null, .hostSize = sizeof(void*), .holder = keep(glue::HostType{.read = read})});
}

bool define(const glue::EntryKey& key, const glue::Module& module, std::vector<Kernel> kernels,
            std::vector<const void* (*)()> globals) {
  std::vector<glue::Kernel> tables;
  tables.reserve(kernels.size());
  for (Kernel& kernel : kernels) {
    tables.push_back({.symbol = kernel.symbol,
                      .variant = kernel.variant,
                      .arguments = store(std::move(kernel.arguments)),
                      .resultSize = kernel.resultSize,
                      .parallel = kernel.parallel,
                      .canFail = kernel.canFail});
  }
  const auto& entry = store(glue::EntryPoint{.name = kernels.front().symbol,
                                             .module = &module,
                                             .kernels = store(std::move(tables)),
                                             .globals = store(std::move(globals))});
  glue::registerEntryPoint(key, entry);
  return true;
}

void neverCalled() { throw std::logic_error("the original function was called"); }

}  // namespace inlay::test
