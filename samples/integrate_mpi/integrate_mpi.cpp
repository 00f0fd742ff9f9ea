// Monte Carlo integration across processes: mpirun -n 2 integrate_mpi
// Nothing here picks a device or a cache. The runtime gives each rank the GPU of its local rank.
#include <inlay/runtime.hpp>

#include <mpi.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <numbers>

struct Integrand {
  virtual ~Integrand() = default;
  virtual float at(float x) const = 0;
};

struct Gaussian : Integrand {
  float at(float x) const override { return std::exp(-x * x); }
};

// A sample depends only on its number, so any number of ranks draws the same ones.
INLAY_ENTRY_POINT double sumSamples(const Integrand& integrand, float from, float to, int first, int count) {
  constexpr std::uint64_t kSeed = 1;
  const auto sample = [&](int i) -> double {
    inlay::Random random(kSeed, first + i);
    return integrand.at(from + (to - from) * random.uniform_float());
  };
  return inlay::parallel_reduce(count, 0.0, sample, std::plus<>());
}

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  constexpr std::int64_t kSamples = 1 << 21;
  constexpr float kLimit = 5;
  const auto start = [&](int of) { return static_cast<int>(kSamples * of / ranks); };
  const int count = start(rank + 1) - start(rank);
  double sum = inlay::launch<sumSamples>(Gaussian(), -kLimit, kLimit, start(rank), count);
  std::printf("Rank %d drew %d samples on %s\n", rank, count, inlay::deviceName().c_str());

  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  const double integral = 2 * kLimit * sum / kSamples;
  if (rank == 0) std::printf("The integral of exp(-x^2) is %.9f\n", integral);
  MPI_Finalize();
  return std::abs(integral - std::sqrt(std::numbers::pi)) < 0.01 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const inlay::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}
