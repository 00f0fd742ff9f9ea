// GLM's vectors, with their anonymous unions and component-wise functions.
#include <inlay/inlay.hpp>

#include <cmath>
#include <glm/glm.hpp>

INLAY_ENTRY_POINT void probe(long long* out) {
  glm::vec3 a(1, 2, 2);
  const glm::vec3 b = glm::normalize(glm::cross(a, glm::vec3(0, 1, 0)));
  a += 2.0f * b;
  a[1] = glm::length(a);
  const glm::vec4 mixed(glm::mix(a, glm::reflect(a, b), 0.25f), glm::dot(a, b));
  const glm::vec4 clamped = glm::clamp(glm::abs(mixed), 0.5f, 3.0f) + glm::floor(mixed);
  for (int i = 0; i < 4; ++i) out[i] = std::lround(clamped[i] * 1000);
  const glm::ivec2 cell = glm::ivec2(7, 9) % 4;
  out[4] = cell.x * 10 + cell.y + glm::any(glm::lessThan(a, b));
}
