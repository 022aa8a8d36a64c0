// Prints the CPUs that an OpenMP program holds, then the findings of binding it to the first.
#include <iostream>
#include <rankfit/apply.hpp>
#include <rankfit/live_topology.hpp>

extern "C" int omp_get_max_threads();

int main() try {
  if (omp_get_max_threads() < 1) return 1;  // keeps the runtime linked, and starts no thread
  const rankfit::CpuSet held = rankfit::live_topology()->process().cpus;
  std::cout << held;
  for (const auto& finding : rankfit::apply({.cpus = {held.first()}}).findings) {
    std::cout << ' ' << finding.code;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
