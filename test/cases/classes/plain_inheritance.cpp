// Conversions between a class and its second base adjust the pointer, unless it is null.
// flat
#include <inlay/inlay.hpp>

struct Position {
  int x;
  void move(int d) { x += d; }
};
struct Health {
  int points;
  void hurt(int d) { points -= d; }
};
struct Player : Position, Health {
  int score;
};

int scoreOf(const Health& health) { return static_cast<const Player&>(health).score; }
Health* healthOf(Player* player) { return player; }

INLAY_ENTRY_POINT void probe(long long* out) {
  Player player{{1}, {100}, 7};
  player.move(2);
  healthOf(&player)->hurt(30);
  Health sliced = player;
  sliced.hurt(1);
  out[0] = player.x * 1000 + player.points;
  out[1] = scoreOf(player) * 1000 + sliced.points;
  out[2] = healthOf(nullptr) == nullptr;
  static_cast<Health&>(player) = sliced;
  out[3] = player.points * 10 + player.score;
}
