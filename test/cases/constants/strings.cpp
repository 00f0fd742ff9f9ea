// String literals: escapes, embedded zeros, raw and wide forms, and arrays initialised from them.
// flat
#include <inlay/inlay.hpp>

unsigned hash(const char* text) {
  unsigned h = 5381;
  for (; *text; ++text) h = h * 33 + static_cast<unsigned char>(*text);
  return h;
}

template <int N>
int size(const char (&)[N]) {
  return N;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  out[0] = hash("a\tb\n\"c\"\\");
  out[1] = hash(R"(raw \n "text")");
  out[2] = hash(
      "\x01"
      "2"
      "\303\251");
  out[3] = size("a\0b") * 1000 + "a\0b"[2];
  char buffer[8] = "hey";
  buffer[3] = '!';
  out[4] = hash(buffer) + buffer[7];
  out[5] = 2 * u"\u20acx"[0] + U"\U0001F600"[0] + L"wide"[3];
  out[6] = hash(__func__);
  out[7] = hash("");
}
