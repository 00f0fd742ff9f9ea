// Fixed containers with placement new, and a variant state machine, whose elements log their lifetimes.
#include <algorithm>
#include <inlay/inlay.hpp>
#include <memory>
#include <new>
#include <optional>
#include <utility>
#include <variant>

struct Log {
  unsigned long long h = 0;
  void operator()(int e) { h = h * 131 + e; }
};

struct Token {
  Log* log;
  int id;
  Token* self = this;
  Token(Log& l, int id) : log(&l), id(id) { l(id); }
  Token(const Token& o) : log(o.log), id(o.id) { (*log)(100 + id); }
  Token(Token&& o) noexcept : log(o.log), id(std::exchange(o.id, 0)) { (*log)(200 + id); }
  Token& operator=(Token o) noexcept {
    std::swap(id, o.id);
    return *this;
  }
  ~Token() { (*log)(self == this ? 300 + id : -1); }
};

template <class T, int N>
class StaticVector {
  alignas(T) std::byte raw[N * sizeof(T)];
  int n = 0;

 public:
  StaticVector() = default;
  StaticVector(std::initializer_list<T> l) : n(l.size()) {
    std::uninitialized_copy(l.begin(), l.end(), begin());
  }
  StaticVector(StaticVector&& o) : n(o.n) { std::uninitialized_move(o.begin(), o.end(), begin()); }
  ~StaticVector() { std::destroy(begin(), end()); }
  T* begin() { return std::launder(reinterpret_cast<T*>(raw)); }
  T* end() { return begin() + n; }
  template <class... A>
  T& emplace(A&&... a) {
    return *::new (static_cast<void*>(raw + sizeof(T) * n++)) T(std::forward<A>(a)...);
  }
  void erase(T* p) {
    std::move(p + 1, end(), p);
    begin()[--n].~T();
  }
};

template <class T, int N>
struct Ring {
  union Slot {
    Slot() {}
    ~Slot() {}
    T v;
  } s[N];
  unsigned head = 0, tail = 0;
  void push(T t) {
    if (tail - head == N) pop();
    std::construct_at(&s[tail++ % N].v, std::move(t));
  }
  void pop() { std::destroy_at(&s[head++ % N].v); }
  ~Ring() {
    while (head != tail) pop();
  }
};

template <class F>
struct Defer {
  F f;
  ~Defer() { f(); }
};

struct Idle {};
struct Busy {
  Token t;
  int left;
};
struct Done {
  int code;
};

using State = std::variant<Idle, Busy, Done>;
struct Start {
  int id;
};
struct Tick {};

struct Machine {
  Log& log;
  std::optional<State> operator()(Idle, Start s) { return Busy{{log, s.id}, 2}; }
  std::optional<State> operator()(Busy& b, Tick) {
    if (--b.left) return {};
    return Done{b.t.id};
  }
  std::optional<State> operator()(Done d, Tick) {
    log(d.code);
    return Idle{};
  }
  std::optional<State> operator()(auto&, auto) { return std::nullopt; }
};

template <class>
class FunctionRef;
template <class R, class... A>
class FunctionRef<R(A...)> {
  void* p;
  R (*call)(void*, A...);

 public:
  template <class F>
  FunctionRef(F&& f)
      : p(&f),
        call([](void* p, A... a) -> R { return (*static_cast<std::remove_reference_t<F>*>(p))(a...); }) {}
  R operator()(A... a) const { return call(p, a...); }
};

int twice(FunctionRef<int(int)> f) { return f(f(1)); }

INLAY_ENTRY_POINT void probe(long long* out) {
  Log log;
  {
    Defer d{[&] { out[0] = log.h; }};
    StaticVector<Token, 6> v{{log, 4}, {log, 2}};
    v.emplace(log, 9);
    v.emplace(*v.begin());
    v.erase(v.begin() + 1);
    auto w = std::move(v);
    std::sort(w.begin(), w.end(), [](auto& a, auto& b) { return a.id > b.id; });
    out[1] = w.begin()->id;
  }
  {
    Ring<Token, 2> r;
    for (int i = 1; i < 5; ++i) r.push({log, i});
  }
  out[2] = log.h;
  State s;
  using Event = std::variant<Start, Tick>;
  for (Event e : {Event(Tick{}), Event(Start{7}), Event(Start{8}), Event(Tick{}), Event(Tick{}),
                  Event(Tick{}), Event(Start{3})}) {
    if (auto next = std::visit(Machine{log}, s, e)) s = std::move(*next);
    out[3] = out[3] * 10 + s.index();
  }
  State other = s;
  other.emplace<Done>(1);
  swap(s, other);
  out[4] = log.h;
  out[5] = std::get<Done>(s).code + !std::get_if<Idle>(&other);
  int k = 3;
  out[6] = twice([&](int x) { return x * k++; }) + twice([](int x) { return x + 5; });
}
