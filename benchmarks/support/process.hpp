#pragma once

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "base/posix/argument_vector.hpp"

namespace rankfit::benchmarks {

inline void run_to_its_end(std::vector<std::string> words) {
  const std::vector<char*> arguments = argument_vector(words);
  pid_t child = 0;
  int status = 0;
  if (::posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), ::environ) != 0 ||
      ::waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error(words.front() + " failed");
  }
}

}  // namespace rankfit::benchmarks
