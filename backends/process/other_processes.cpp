#include "backends/process/other_processes.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "backends/process/proc_files.hpp"
#include "base/posix/files.hpp"
#include "base/posix/process_environment.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

/// Nothing for a process or thread that has ended.
std::optional<ProcessStatus> read_stat_line(const sysfs::Tree& root, const std::string& folder) {
  auto status = parse_process_status(root.text(folder + "stat").value_or(""));
  if (status && status->has_ended) status.reset();
  return status;
}

std::string folder_of_process(int pid) { return fmt::format("proc/{}/", pid); }

/// The first two numbers of schedstat. Kernels without it leave only the time that was run.
std::chrono::nanoseconds demand_of(const sysfs::Tree& root, const std::string& folder, long ticks) {
  const std::string text = root.text(folder + "schedstat").value_or("");
  const auto fields = split(text, ' ');
  const auto number = [&](std::size_t at) {
    return at < fields.size() ? parse_integer<long long>(fields[at]).value_or(0) : 0;
  };
  if (number(0) > 0) return std::chrono::nanoseconds(number(0) + number(1));
  return std::chrono::nanoseconds(std::chrono::seconds(1)) / ::sysconf(_SC_CLK_TCK) * ticks;
}

/// The second word of a line of numa_maps: "bind:0-1", "prefer:1", "prefer (many):0-1".
void read_memory_policy(std::string_view line, ProcessMemory& memory) {
  line = trim(line.substr(std::min(line.find(' '), line.size())));
  for (const std::string_view word : {"bind", "prefer", "interleave", "weighted interleave"}) {
    const std::size_t colon = line.find(':');
    if (!line.starts_with(word) || colon == line.npos) continue;
    memory.policy = word == "bind" ? "bind" : word == "prefer" ? "preferred" : "interleave";
    memory.policy_nodes = CpuSet::parse(split(line.substr(colon + 1), ' ').front()).to_vector();
  }
}

void count_pages(const std::vector<std::string_view>& words, ProcessMemory& memory) {
  constexpr std::string_view size_key = "kernelpagesize_kB=";
  const long long kibibytes = words.back().starts_with(size_key)
                                  ? parse_integer(words.back().substr(size_key.size())).value_or(4)
                                  : 4;
  for (const std::string_view word : words) {
    const std::size_t equals = word.find('=');
    if (!word.starts_with('N') || equals == word.npos) continue;
    const auto node = parse_integer(word.substr(1, equals - 1));
    const auto pages = parse_integer<long long>(word.substr(equals + 1));
    if (node && pages) memory.bytes[*node] += *pages * kibibytes * 1024;
  }
}

}  // namespace

std::map<int, ProcessEntry> list_processes(const std::string& root_folder) {
  const sysfs::Tree root(root_folder);
  std::map<int, ProcessEntry> processes;
  for (const int pid : root.numbered("proc", "")) {
    const std::string folder = folder_of_process(pid);
    const auto stat = read_stat_line(root, folder);
    if (!stat) continue;
    ProcessEntry entry{pid, stat->parent, stat->name, stat->start_time, stat->ticks};
    if (const auto path = root.link(folder + "exe"))
      entry.name = path->substr(path->rfind('/') + 1);
    // The tree's texts would end at the first NUL.
    const Descriptor file(
        ::open(fmt::format("{}/{}environ", root_folder, folder).c_str(), O_RDONLY | O_CLOEXEC));
    if (const auto text = file ? read_to_end(file.get()) : std::nullopt) {
      Environment& environment = entry.environment.emplace();
      for (const std::string_view variable : split(*text, '\0')) add_entry(environment, variable);
    }
    processes.emplace(pid, std::move(entry));
  }
  return processes;
}

std::vector<ThreadSample> sample_threads(const sysfs::Tree& root, int pid) {
  std::vector<ThreadSample> threads;
  for (const int id : root.numbered(folder_of_process(pid) + "task", "")) {
    const std::string folder = fmt::format("proc/{}/task/{}/", pid, id);
    const auto stat = read_stat_line(root, folder);
    const std::string status = root.text(folder + "status").value_or("");
    CpuSet cpus = CpuSet::parse(sysfs::field(status, "Cpus_allowed_list:"));
    if (!stat || cpus.empty()) continue;
    threads.push_back({id, stat->name, std::move(cpus), stat->last_cpu, stat->is_runnable,
                       demand_of(root, folder, stat->ticks)});
  }
  return threads;
}

std::optional<CpuSet> cpuset_of(const sysfs::Tree& root, int pid) {
  // This file names the nearest group that has the controller.
  const auto group = root.text(folder_of_process(pid) + "cpuset");
  if (!group || group->find("/..") != group->npos) return std::nullopt;
  if (auto cpus = root.cpu_list("sys/fs/cgroup" + *group + "/cpuset.cpus.effective")) return cpus;
  return root.cpu_list("sys/fs/cgroup/cpuset" + *group + "/cpuset.effective_cpus");
}

ProcessMemory memory_of_process(const sysfs::Tree& root, int pid) {
  const std::string status = root.text(folder_of_process(pid) + "status").value_or("");
  ProcessMemory memory{.allowed_nodes =
                           CpuSet::parse(sysfs::field(status, "Mems_allowed_list:")).to_vector()};
  const auto maps = root.text(folder_of_process(pid) + "numa_maps");
  if (!maps) return memory;
  for (const std::string_view line : split(*maps, '\n')) {
    const std::vector<std::string_view> words = split(line, ' ');
    if (line.find(" file=") != line.npos && line.find(" huge ") == line.npos) continue;
    // The stack has no policy of its own, so it shows the process's.
    if (line.find(" stack") != line.npos) read_memory_policy(line, memory);
    if (!words.empty()) count_pages(words, memory);
  }
  return memory;
}

std::set<std::string> open_files(const sysfs::Tree& root, int pid) {
  std::set<std::string> files;
  for (const int number : root.numbered(folder_of_process(pid) + "fd", "")) {
    if (auto target = root.link(fmt::format("proc/{}/fd/{}", pid, number)))
      files.insert(std::move(*target));
  }
  return files;
}

std::set<int> listening_ports(const sysfs::Tree& root, int pid) {
  constexpr std::size_t address = 1;
  constexpr std::size_t state = 3;
  constexpr std::size_t inode = 9;
  const std::set<std::string> files = open_files(root, pid);
  std::set<int> ports;
  for (const char* table : {"net/tcp", "net/tcp6"}) {
    const std::string text = root.text(folder_of_process(pid) + table).value_or("");
    for (const std::string_view line : split(text, '\n')) {
      std::vector<std::string_view> words = split(line, ' ');
      std::erase(words, std::string_view());
      if (words.size() <= inode || words[state] != "0A" ||
          !files.contains(fmt::format("socket:[{}]", words[inode])))
        continue;
      if (const auto port = parse_integer(split(words[address], ':').back(), 16))
        ports.insert(*port);
    }
  }
  return ports;
}

}  // namespace rankfit
