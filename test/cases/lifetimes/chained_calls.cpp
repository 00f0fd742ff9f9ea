// The object of a call is found before its arguments are made, also where temporaries keep the statement
// whole.
#include <inlay/inlay.hpp>

struct Token {
  long long& log;
  int id;
  Token(long long& log, int id) : log(log), id(id) { log = log * 10 + id; }
  Token(const Token& other) : Token(other.log, other.id) {}
  ~Token() { ++log; }
};

struct Builder {
  long long& log;
  Builder& add(Token token) {
    log = log * 10 + token.id + 4;
    return *this;
  }
};

INLAY_ENTRY_POINT void probe(long long* out) {
  Builder builder{out[0]};
  builder.add(Token(out[0], 1)).add(Token(out[0], 2)).add(Token(out[0], 3));
}
