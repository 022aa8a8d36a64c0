// rankfit-gpus [VENDOR_NUMBER]: asks a GPU driver on behalf of discover_gpus_in_child().
#include <cstdlib>

#include "backends/device_source/live/gpu_answer.hpp"

int main(int argc, char** argv) {
  // A driver's exit handlers are slow, and there is nothing to save.
  std::_Exit(rankfit::write_gpu_answer(argc > 1 ? argv[1] : nullptr));
}
