// Overloads stay distinct when their parameter types print alike or differ only in qualifiers.
// flat
#include <inlay/inlay.hpp>

enum Plain { kPlain };
enum class Scoped { kScoped };

int which(char) { return 1; }
int which(signed char) { return 2; }
int which(int) { return 3; }
int which(long) { return 4; }
int which(long long) { return 5; }
int which(float) { return 6; }
int which(Plain) { return 7; }
int which(Scoped) { return 8; }
int which(int*) { return 9; }
int which(const int*) { return 10; }
int which(decltype(nullptr)) { return 11; }
int which(char16_t) { return 12; }
int which(unsigned short) { return 13; }
int category(int&) { return 1; }
int category(const int&) { return 2; }
int category(int&&) { return 3; }

INLAY_ENTRY_POINT void probe(long long* out) {
  int x = 0;
  const int c = 0;
  const int results[] = {which('a'),      which(static_cast<signed char>(1)),
                         which(short{1}), which(1L),
                         which(1LL),      which(1.f),
                         which(kPlain),   which(Scoped::kScoped),
                         which(&x),       which(&c),
                         which(nullptr),  which(u'a'),
                         which(+kPlain),  category(x),
                         category(c),     category(x + 1)};
  for (int i = 0; i < 16; ++i) out[i] = results[i];
}
