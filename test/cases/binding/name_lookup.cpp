// Bindings name types as C++ does: through aliases, inline and anonymous namespaces, and nesting.
// bind: lib::Filter=Chosen
// bind: lib::Source=lib::Sources::Ramp
// flat
#include <inlay/inlay.hpp>

#include <memory>

namespace lib {
inline namespace v1 {
struct Source {
  virtual ~Source() = default;
  virtual int at(int i) const = 0;
};

struct Filter {
  virtual ~Filter() = default;
  virtual int at(int i) const = 0;
};
}  // namespace v1

struct Sources {
  struct Ramp : Source {
    int at(int i) const override { return i * 4; }
  };
  struct Flat : Source {
    int at(int) const override { return 1; }
  };
};
}  // namespace lib

namespace {
template <int Offset>
struct Shifted : lib::Filter {
  int at(int i) const override { return source->at(i + Offset); }
  std::unique_ptr<lib::Source> source = std::make_unique<lib::Sources::Ramp>();
};
}  // namespace

using Chosen = Shifted<2>;

INLAY_ENTRY_POINT void probe(const lib::Filter& filter, long long* out) { out[0] = filter.at(3); }
