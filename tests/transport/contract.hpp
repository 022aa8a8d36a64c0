#pragma once

// Checks that every Communicator must pass. They are collective, hold at any number of ranks, and
// throw std::logic_error on the rank that sees a fault. They use no test framework, so that they
// run in any process, thread or fiber.

#include <functional>
#include <rankfit/communicator.hpp>
#include <string>
#include <vector>

namespace rankfit::tests {

/// The byte operations. `node_of_rank` says which ranks share a node; empty means that all do.
void check_communicator_contract(Communicator& ranks, const std::vector<int>& node_of_rank = {});

/// The typed collectives deliver their values, in no more calls than they promise.
void check_collectives_deliver(Communicator& ranks);

/// Each kind of failure ends in the same error on all ranks, and a Communicator that works.
void check_collectives_fail_together(Communicator& ranks);

void expect(bool holds, const std::string& claim);

/// `work` throws the same CollectiveError on every rank. Returns it.
CollectiveError shared_error(Communicator& ranks, const std::function<void()>& work);

/// The first, a middle and the last rank, without repeats.
std::vector<int> telling_ranks(const Communicator& ranks);

}  // namespace rankfit::tests
