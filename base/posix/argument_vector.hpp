#pragma once

#include <string>
#include <vector>

namespace rankfit {

/// The null-terminated argv that exec and spawn take. It points into `words`.
inline std::vector<char*> argument_vector(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace rankfit
