#pragma once

#include <optional>
#include <rankfit/collectives.hpp>
#include <vector>

namespace rankfit {

/// The middle of the pipeline, for place(), run, show and simulate. Collective: each rank of a node
/// sends what it observed to the first, which alone gets the result of `work` on all of them. If
/// that fails, every rank of the node throws the same error.
template <class Observation, class Work>
auto on_first_rank(Communicator& node, Observation own, Work work) {
  using Result = std::invoke_result_t<Work, std::vector<Observation>>;
  auto observations = gather(node, std::move(own));
  return agree(node, [&]() -> std::optional<Result> {
    if (!observations) return std::nullopt;
    return work(std::move(*observations));
  });
}

}  // namespace rankfit
