#pragma once

#include <functional>
#include <rankfit/communicator.hpp>

namespace rankfit::cli {

/// Collective, as `work` is. Rank 0 then runs `report`, or prints the failure. Every rank returns
/// the same exit status.
int work_and_report(Communicator& ranks, const std::function<void()>& work,
                    const std::function<int()>& report);

}  // namespace rankfit::cli
