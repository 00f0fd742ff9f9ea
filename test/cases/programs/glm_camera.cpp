// GLM's matrices, quaternions, packing and noise.
// alone
#define GLM_FORCE_SWIZZLE
#include <glm/ext.hpp>
#include <glm/glm.hpp>
#include <inlay/inlay.hpp>

long long fix(float x) { return std::llround(x * 1e3); }

const glm::vec3 up(0, 1, 0);
INLAY_ENTRY_POINT void probe(long long* out) {
  glm::mat4 view = glm::lookAt(glm::vec3(1, 2, 3), glm::vec3(0), up),
            proj = glm::perspective(glm::radians(60.f), 1.5f, .1f, 10.f);
  glm::vec4 p = glm::inverse(proj * view) * glm::vec4(.1f, .2f, .3f, 1);
  *out++ = fix(p.x / p.w);
  *out++ = fix(glm::determinant(glm::scale(glm::rotate(view, 1.f, up), glm::vec3(2))));
  glm::quat q = glm::slerp(glm::angleAxis(1.f, up), glm::quat_cast(view), .25f);
  *out++ = fix((q * p.zyx()).y);
  *out++ = fix(glm::eulerAngles(q)[2]);
  *out++ = fix(glm::value_ptr(view)[13]);
  *out++ = glm::packUnorm4x8(glm::fract(p));
  *out++ = glm::packHalf2x16({1.5f, -3e-6f});
  *out++ = fix(glm::unpackHalf2x16(0x3c004200).x);
  *out++ = fix(glm::perlin(glm::vec3(.3f, 1.7f, 2.2f)));
  *out++ = fix(glm::simplex(glm::vec2(.3f, 1.7f)));
  *out++ = glm::bitCount(0xf0f1u) + glm::findMSB(300) + glm::bitfieldReverse(5u) + glm::floatBitsToInt(2.f);
  *out++ = glm::any(glm::lessThan(glm::ivec3(p * 9.f) % 3, glm::ivec3(1))) +
           fix(glm::smoothstep(0.f, 2.f, glm::refract(up, -up, .5f)).y);
  *out++ = fix(glm::unProject(glm::vec3(3, 4, .5f), view, proj, glm::ivec4(0, 0, 8, 8)).z);
}
