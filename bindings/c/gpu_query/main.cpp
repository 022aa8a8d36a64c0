// rankfit-gpus [GPU_ID]: asks a GPU driver on behalf of ChildDevices.
#include <cstdlib>

#include "bindings/c/gpu_answer.hpp"

int main(int argc, char** argv) {
  // A driver's exit handlers are slow, and there is nothing to save.
  std::_Exit(rankfit::c::write_gpu_answer(argc > 1 ? argv[1] : nullptr));
}
