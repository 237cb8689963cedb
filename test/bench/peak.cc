// Prints how many GFLOP/s of float32 one core can do, with nothing but multiply-adds in registers.
#include <chrono>
#include <cstdio>

#ifdef __AVX512F__
typedef float Floats __attribute__((vector_size(64)));
#else
typedef float Floats __attribute__((vector_size(32)));
#endif

int main(int count, char **) {
  const long steps = 500000000;
  const int chains = 12;
  const Floats factor = Floats{} + 0.5f * count, term = Floats{} + 0.25f * count;
  Floats sums[chains];
  for (int i = 0; i < chains; i++) sums[i] = term * float(i);
  const auto started = std::chrono::steady_clock::now();
  for (long step = 0; step < steps; step++)
#pragma GCC unroll 12
    for (int i = 0; i < chains; i++) sums[i] = sums[i] * factor + term;
  // Without a use, the compiler would leave the work out.
  volatile Floats used;
  for (Floats sum : sums) used = sum;
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - started;
  std::printf("%f", 2e-9 * steps * chains * (sizeof(Floats) / sizeof(float)) / took.count());
}
