// GLM's matrices and quaternions.
#include <inlay/inlay.hpp>

#include <cmath>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

INLAY_ENTRY_POINT void probe(long long* out) {
  glm::dmat4 m = glm::translate(glm::dmat4(1), glm::dvec3(1, 2, 3));
  m = glm::scale(glm::rotate(m, glm::radians(30.0), glm::dvec3(0, 0, 1)), glm::dvec3(2));
  const glm::dvec4 p = glm::inverse(m) * glm::dvec4(4, 5, 6, 1);
  const glm::dvec3 turned = glm::angleAxis(0.5, glm::dvec3(1, 0, 0)) * glm::dvec3(p);
  for (int i = 0; i < 3; ++i) out[i] = std::lround(turned[i] * 1e4);
  out[3] = std::lround(glm::determinant(glm::transpose(m)) * 1e4);
}
