#pragma once

#include <optional>

#include "core/node/binding.hpp"
#include "core/node/gpus/node_gpus.hpp"

namespace rankfit {

/// Whether the rank may have the binding's CPUs, sees its GPUs, and asked for that many.
bool suits(const Binding& binding, const NodeGpus& gpus, const RankList& ranks, int local);

/// The bindings in an order in which each suits its rank, the given one if that does; or nothing.
std::optional<std::vector<Binding>> permute_to_suit(const NodeGpus& gpus, const RankList& ranks,
                                                    std::vector<Binding> bindings);

}  // namespace rankfit
