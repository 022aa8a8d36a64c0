#pragma once

#include "core/node/decide.hpp"

namespace rankfit {

/// Turns a node's bindings into placements, and gives them NICs. Where rankfit chose the CPUs, a
/// rank with one GPU is local only when all of its CPUs are.
std::vector<Placement> describe(const NodeRequest& request, const NodeGpus& gpus,
                                std::span<const Binding> bindings);

}  // namespace rankfit
