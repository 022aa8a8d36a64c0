#pragma once

#include <memory>
#include <rankfit/communicator.hpp>

namespace rankfit::order {

/// Collective: the ranks of `parent`, numbered in the order of their keys.
std::unique_ptr<Communicator> renumber(Communicator& parent, int key);

}  // namespace rankfit::order
