#pragma once

// The prolog's line for one step on one node.

#include <string>
#include <string_view>

#include "core/audit/trade.hpp"
#include "core/launch/run.hpp"

namespace rankfit {

/// 'step=7.0 host=n1 user=ada mode=safe ' and then `outcome`, with all text made printable.
std::string prolog_log_line(const StartedProcess& task, const std::string& user, PrologMode mode,
                            std::string_view outcome);

/// 'safe_local=1>4/4 safe="moved 0:0-3>8-11 ..."'
std::string describe_trade(const Trade& trade);

/// 'full_local=1>4/4 full="placed 0:8-11@0000:43:00.0 ..."'. `before` is what the tasks had.
std::string describe_run(const RunDecision& decision, const Trade& before);

/// 'unchanged="WHY"'
std::string describe_inaction(std::string_view why);

}  // namespace rankfit
