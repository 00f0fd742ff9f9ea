// The standard engines give their exact sequences.
#include <inlay/inlay.hpp>

#include <random>

template <class Engine>
void draw(long long* out) {
  Engine engine(42);
  out[0] = engine();
  engine.discard(700);
  Engine copy = engine;
  out[1] = engine();
  out[2] = copy() == static_cast<typename Engine::result_type>(out[1]);
}

INLAY_ENTRY_POINT void probe(long long* out) {
  draw<std::minstd_rand>(out);
  draw<std::mt19937>(out + 3);
  draw<std::mt19937_64>(out + 6);
  draw<std::ranlux24>(out + 9);
}
