#pragma once

#include <functional>
#include <optional>
#include <string_view>

namespace rankfit {

/// Of this user's processes on the node that call it with the same `subject` at about the same
/// time, only the first runs `report`. The others return when that is done, so that a launcher
/// which ends the job at the first exit cannot lose the message.
///
/// The first waits until `callers` have called, and for two seconds at most. If anything goes
/// wrong, the caller reports for itself.
void report_once(std::string_view subject, std::optional<int> callers,
                 const std::function<void()>& report);

}  // namespace rankfit
