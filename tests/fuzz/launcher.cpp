// links: rankfit_api
#include "core/launch/launcher.hpp"

#include <cstdint>
#include <cstdlib>

#include "base/text.hpp"
#include "core/launch/launcher_table.hpp"

namespace {

/// Each line is one byte that picks a launcher's variable, then its value.
rankfit::Environment environment_from(std::string_view text) {
  std::vector<std::string_view> names{"SLURM_STEP_TASKS_PER_NODE", "SLURM_NODEID", "SLURM_GTIDS",
                                      "SLURM_STEP_ID", "FLUX_JOB_NNODES"};
  for (const rankfit::LauncherEntry& entry : rankfit::launcher_table()) {
    names.insert(names.end(), {entry.marker, entry.local_rank, entry.local_size, entry.world_rank,
                               entry.world_size, entry.job_ids.front()});
  }
  std::erase(names, std::string_view());
  rankfit::Environment environment;
  for (const std::string_view line : rankfit::split(text, '\n')) {
    if (line.empty()) continue;
    environment.emplace(names[static_cast<std::uint8_t>(line[0]) % names.size()], line.substr(1));
  }
  return environment;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const rankfit::Launcher launcher = rankfit::detect_launcher(environment_from(text), [&] {
    return std::vector<rankfit::Ancestor>{
        {2, "1", "bash", environment_from(text.substr(size / 2))}};
  });
  // Whatever is missing is explained, and whatever is given can be used.
  if (launcher.local_rank ? *launcher.local_rank < 0 : launcher.why_no_local_rank.empty())
    std::abort();
  if (launcher.local_size ? *launcher.local_size < 1 : launcher.why_no_local_size.empty())
    std::abort();
  return 0;
}
