// verify runs the ordinary call and the launch on the same inputs. Where they differ, its report names the
// first such element and the intrinsics that may be the cause.
#include <inlay/runtime.hpp>

#include <cstdlib>
#include <iostream>
#include <span>
#include <string>
#include <vector>

// Good for small angles only. inlay.yaml puts sinf in its place on the device.
float roughSine(float x) { return x - x * x * x / 6; }

struct Pendulum {
  float angle;
  float speed;
};

INLAY_ENTRY_POINT void swing(std::span<Pendulum> pendulums, float dt) {
  inlay::parallel_for(pendulums.size(), [&](std::size_t i) {
    Pendulum& pendulum = pendulums[i];
    pendulum.speed -= dt * roughSine(pendulum.angle);
    pendulum.angle += dt * pendulum.speed;
  });
}

int main() {
  std::vector<Pendulum> gentle = {{0.01f, 0}, {0.05f, 0}, {0.1f, 0}};
  const inlay::Report small = inlay::verify<swing>(gentle, 0.01f);
  std::cout << "Small angles:\n" << small << "\n\n";

  std::vector<Pendulum> wild = {{0.01f, 0}, {0.05f, 0}, {1.5f, 0}};
  const inlay::Report large = inlay::verify<swing>(wild, 0.01f);
  std::cout << "One large angle:\n" << large << "\n\n";

  const inlay::Report lenient = inlay::verify<swing>(inlay::Tolerance{.relative = 0.1}, wild, 0.01f);
  std::cout << "The same, within 10%:\n" << lenient << '\n';

  const auto mentions = [&](const char* text) { return large.message.find(text) != std::string::npos; };
  const bool isExplained = !large && mentions("pendulums[2].speed") && mentions("sinf");
  return small && isExplained && lenient ? EXIT_SUCCESS : EXIT_FAILURE;
}
