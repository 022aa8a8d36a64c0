#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rankfit {

/// The text of /proc/PID/NAME, if it can be read.
std::optional<std::string> proc_file(int pid, std::string_view name);

/// What /proc/PID/stat says.
struct ProcessStatus {
  std::string name;
  int parent = 0;
  std::string start_time;  ///< with the pid, tells the process from any other since the boot
  bool has_ended = false;  ///< its parent has not yet waited for it
  bool is_runnable = false;
  long ticks = 0;  ///< the processor time that it has used
  int last_cpu = 0;
};

/// From the text of a process's or a thread's stat file.
std::optional<ProcessStatus> parse_process_status(const std::string& text);

std::optional<ProcessStatus> process_status(int pid);

}  // namespace rankfit
