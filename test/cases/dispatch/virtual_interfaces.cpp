// Stateless interfaces inherited virtually, with an implementation supplied by a sibling.
// bind: Sized=Sheet
// flat
#include <inlay/inlay.hpp>

struct Named {
  virtual ~Named() = default;
  virtual int code() const = 0;
};

struct Sized : virtual Named {
  virtual int size() const { return code() * 2; }
};

struct NamedMixin : virtual Named {
  int code() const override { return 21; }
};

struct Sheet : Sized, NamedMixin {};

int codeOf(const Named& named) { return named.code(); }

INLAY_ENTRY_POINT void probe(const Sized& sized, long long* out) {
  out[0] = sized.size();
  out[1] = codeOf(sized);
}
