// A call that switches makes no more copies of an argument or a result than the ordinary call does.
#include <utility>

#include "../recursion/logging.hpp"

// Its only destructor is a member's.
struct Wrapped {
  struct Ending {
    Log* log;
    int id;
    ~Ending() { log->note(id); }
  } ending;
};

struct Token {
  int id;
  explicit Token(int id) : id(id) {}
  Token(Token&& other) : id(std::exchange(other.id, -1)) {}
};

struct Taker {
  virtual int take(const Traced traced) const { return traced.get(); }
  virtual int end(Wrapped wrapped) const { return wrapped.ending.id; }
  virtual Token pass(Token token) const { return token; }
};

struct Inheriting : Taker {};

struct Changing : Taker {
  int take(Traced traced) const override { return traced.id += 100; }
  int end(Wrapped wrapped) const override { return wrapped.ending.id *= 2; }
  Token pass(Token token) const override { return Token(token.id + 50); }
};

Traced same(Traced traced) { return traced; }
Traced next(const Traced traced) { return {*traced.log, traced.get() + 1}; }

INLAY_ENTRY_POINT void probe(long long* out) {
  const Taker plain;
  const Inheriting inheriting;
  const Changing changing;
  const Taker* const takers[] = {&plain, &inheriting, &changing};
  for (int i = 0; i < 3; ++i) {
    Log log{out[16 + i]};
    const Taker& taker = *takers[i];
    const Traced kept(log, i);
    out[i] = taker.take(kept) + log.note(7);
    out[i] += i > 0 && taker.take(Traced(log, 8)) > 50;
    out[i] += 1000 * taker.end({{&log, 3 + i}});
    Token token(i);
    out[3 + i] = taker.pass(std::move(token)).id;
    out[3 + i] += 100 * token.id;
    out[6 + i] = (i == 1 ? same : next)(kept).get();
    Traced (*const functions[])(Traced) = {same, next};
    out[9 + i] = functions[i % 2](functions[i / 2](kept)).get();
    int (Taker::*member)(Traced) const = &Taker::take;
    out[12 + i] = (taker.*member)(kept);
    out[20 + i] = changing.take(kept);
  }
}
