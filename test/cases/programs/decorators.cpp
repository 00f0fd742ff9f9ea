// Decorators, policies and a template method, composed on the device and ended by guards.
#include <algorithm>
#include <array>
#include <functional>
#include <inlay/inlay.hpp>
#include <optional>
#include <tuple>
#include <variant>

struct Filter {
  virtual ~Filter() = default;
  int operator()(int x) {
    before();
    return apply(x);
  }
  virtual Filter& reset() { return *this; }

 private:
  virtual void before() {}
  virtual int apply(int) = 0;
};

struct Delay : Filter {
  int last = 0;
  Delay& reset() override {
    last = 0;
    return *this;
  }
  int apply(int x) override {
    std::swap(x, last);
    return x;
  }
};

struct Gain : Filter {
  int g;
  Gain(int g = 2) : g(g) {}
  void before() override { ++g; }
  int apply(int x) override { return x * g; }
};

struct Chain : Filter {
  Filter &a, &b;
  Chain(Filter& a, Filter& b) : a(a), b(b) {}
  int apply(int x) override { return b(a(x)); }
};

template <class... F>
struct Bank : Filter {
  std::tuple<F...> f;
  int apply(int x) override {
    return std::apply([x](auto&... e) { return (static_cast<Filter&>(e)(x) + ...); }, f);
  }
};

Gain make(int g) {
  Gain r(g);
  if (g > 3) return Gain(1);
  r.g *= 2;
  return r;
}

struct Timer {
  long long& t;
  ~Timer() { t = t * 10 + 1; }
};

int search(long long& t) {
  for (int i = 0;; ++i) {
    Timer a{t};
    switch (i) {
      case 0: continue;
      case 1: {
        Timer b{t};
        break;
      }
      default:
        for (Timer c{t}; Timer{t}.t % 7;) goto done;
        return t;
    }
    t += 2;
  }
done:
  return -t;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Delay d;
  Gain g;
  Chain c(d, g), cc(c, c);
  for (int i = 1; i < 4; ++i) out[0] = out[0] * 1000 + cc(i);
  Bank<Delay, Gain, Bank<Gain>> bank;
  bank(3);
  auto copy = bank;
  out[1] = copy(4) + bank.reset()(5);
  std::array<Gain, 3> gains{make(1), make(5), 7};
  std::sort(gains.begin(), gains.end(), [](auto& a, auto& b) { return a.g < b.g; });
  for (Filter& f : gains) out[2] = out[2] * 100 + f(1);
  std::optional<Gain> maybe;
  maybe.emplace(4);
  out[3] = (*maybe)(2);
  maybe = make(2);
  out[4] = std::invoke(&Filter::operator(), *maybe, 3);
  int xs[] = {1, 2, 3};
  std::transform(xs, xs + 3, out + 5, std::ref<Filter>(d));
  std::transform(xs, xs + 3, out + 8, g);
  out[11] = g.g;
  out[12] = search(out[13]);
}
