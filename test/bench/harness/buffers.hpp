// Contenders that launch through inlay.
#pragma once

#include <inlay/runtime.hpp>

#include <memory>

#include "harness/contender.hpp"
#include "harness/host.hpp"

namespace bench {

inline std::span<const float> download(const inlay::Buffer<float>& buffer) {
  const std::span<float> room = staging(buffer.size());
  buffer.download(room);
  return room;
}

/// `run(in, out)` maps noise to as many values. It gets Buffers on a GPU, and host spans on the CPU.
template <class Run>
Contender mapNoise(Device device, std::size_t count, const Run& run) {
  const std::span<const float> input = noise(count);
  if (device == Device::Cpu) return onHost(count, [=](std::span<float> out) { run(input, out); });
  const auto in = std::make_shared<inlay::Buffer<float>>(input);
  const auto out = std::make_shared<inlay::Buffer<float>>(count);
  return {[=] { run(*in, *out); }, [=] { return download(*out); }};
}

}  // namespace bench
