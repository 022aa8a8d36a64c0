#include "core/launch/launch_line.hpp"

#include "base/text.hpp"
#include "core/launch/launcher_table.hpp"

namespace rankfit {

bool knows_launch_line(LauncherKind launcher) { return launcher_entry(launcher).line != nullptr; }

std::vector<std::string> launch_line(const Relaunch& job) {
  const LauncherEntry& launcher = launcher_entry(job.launcher);
  std::vector<std::string> line;
  if (launcher.line != nullptr) line = launcher.line(job);
  if (!job.variables.empty() || !job.unset.empty()) {
    std::string& assignments = line.emplace_back("env");
    for (const std::string& name : job.unset) assignments += " -u " + shell_word(name);
    for (const std::string& variable : job.variables) assignments += ' ' + shell_word(variable);
  }
  line.push_back(shell_word(job.rankfit) + " run");
  if (launcher.run_options != nullptr) line.push_back(launcher.run_options(job));
  line.insert(line.end(), job.run_options.begin(), job.run_options.end());
  std::string& program = line.emplace_back("--");
  for (const std::string& word : job.program) program += ' ' + shell_word(word);
  std::erase(line, "");
  return line;
}

}  // namespace rankfit
