#include "formats/machines/lscpu.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "base/limits.hpp"
#include "base/lines.hpp"
#include "formats/machines/pasted_text.hpp"

namespace rankfit {
namespace {

/// The lines that matter, by their names as lscpu spells them.
class LscpuLines {
 public:
  explicit LscpuLines(std::string_view text) {
    std::string* wrapped = nullptr;  // a list that the next line may go on with
    for_each_line(text, [&](std::string_view line) {
      std::string plain;
      for (const std::string& word : pasted_words(line)) add_item(plain, " ", word);
      if (wrapped != nullptr && !plain.empty() &&
          plain.find_first_not_of("0123456789,-") == plain.npos) {
        *wrapped += plain;
      } else {
        wrapped = read_line(plain);
      }
    });
  }

  [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }

  [[nodiscard]] std::string text(const std::string& name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? "" : found->second;
  }

  [[nodiscard]] std::optional<int> count(const std::string& name) const {
    if (!has(name) || text(name) == "-") return std::nullopt;
    const auto number = parse_integer(text(name));
    if (number < 1 || number > limits::cpus)
      refuse("{} is {}, which is no count of up to {}", name, in_quotes(text(name)), limits::cpus);
    return number;
  }

  [[nodiscard]] CpuSet list(const std::string& name) const {
    return in_context(name, [&] { return CpuSet::parse(text(name)); });
  }

  [[nodiscard]] const std::map<int, std::string>& node_lines() const { return node_lines_; }

 private:
  /// Returns the value if it is a list of CPUs. A log may have put anything before the name.
  std::string* read_line(std::string_view line) {
    const auto value_after = [&](std::size_t colon) { return trim(line.substr(colon + 1)); };
    constexpr std::string_view node = "NUMA node";
    const std::size_t start = line.find(node);
    const std::size_t end = line.find(" CPU(s):", start);
    if (end != line.npos) {
      const auto id = parse_integer(line.substr(start + node.size(), end - start - node.size()));
      if (id < 0 || id >= limits::cpus) return nullptr;
      const std::string& name = node_lines_[*id] = fmt::format("{}{} CPU(s)", node, *id);
      return &set(name, value_after(line.find(':', end)));
    }
    constexpr std::array<std::string_view, 10> names{"On-line CPU(s) list", "Thread(s) per core",
                                                     "Core(s) per socket",  "Core(s) per cluster",
                                                     "Socket(s)",           "Cluster(s)",
                                                     "NUMA node(s)",        "Hypervisor vendor",
                                                     "Architecture",        "CPU(s)"};
    for (const std::string_view name : names) {
      const std::size_t at = line.find(std::string(name) + ':');
      // In another language, the line of a NUMA node may end in "CPU(s)" too.
      const bool is_end_of_name = name == "CPU(s)" && at != line.npos && at > 1 &&
                                  std::isalnum(static_cast<unsigned char>(line[at - 2])) != 0;
      if (at == line.npos || is_end_of_name) continue;
      // Other programs print an architecture too.
      const std::string_view value = value_after(at + name.size());
      if (name == "Architecture") {
        if (value.starts_with("ppc")) set(std::string(name), "ppc");
        return nullptr;
      }
      std::string& stored = set(std::string(name), value);
      return name == names.front() ? &stored : nullptr;
    }
    return nullptr;
  }

  std::string& set(const std::string& name, std::string_view value) {
    std::string& stored = values_.try_emplace(name, value).first->second;
    if (stored != value) {
      refuse("lscpu's {} is both {} and {}; put each machine in a file of its own", name,
             in_quotes(stored), in_quotes(value));
    }
    return stored;
  }

  std::map<std::string, std::string> values_;
  std::map<int, std::string> node_lines_;
};

void read_lscpu_nodes(const LscpuLines& lines, Lscpu& machine) {
  CpuSet covered;
  for (const auto& [id, name] : lines.node_lines()) {
    const CpuSet cpus = lines.list(name) & machine.cpus;
    if (covered.intersects(cpus)) refuse("{} has CPUs of another node", name);
    covered |= cpus;
    machine.nodes.push_back({.id = id,
                             .cpus = cpus,
                             .memory = cpus.empty() ? MemoryKind::special : MemoryKind::ordinary});
  }
  if (!machine.nodes.empty() && covered != machine.cpus)
    refuse("no NUMA node has the CPUs {}; is the output cut off?",
           to_string(machine.cpus - covered));
}

}  // namespace

std::optional<Lscpu> find_lscpu(std::string_view text) {
  const LscpuLines lines(text);
  if (!lines.has("Thread(s) per core") && !lines.has("Core(s) per socket") &&
      lines.node_lines().empty()) {
    return std::nullopt;
  }
  return in_context("lscpu", [&] {
    Lscpu machine;
    const auto sockets = lines.count("Socket(s)");
    machine.sockets = sockets ? sockets : lines.count("Cluster(s)");
    machine.threads = lines.count("Thread(s) per core");
    if (const auto each = lines.count(sockets ? "Core(s) per socket" : "Core(s) per cluster");
        each && machine.sockets) {
      machine.cores = std::int64_t{*each} * *machine.sockets;
    }
    machine.threads_are_adjacent =
        lines.has("Architecture") || lines.text("Hypervisor vendor") == "Microsoft";
    machine.cpus = lines.list("On-line CPU(s) list");
    if (const auto count = lines.count("CPU(s)"); count && machine.cpus.empty())
      machine.cpus.insert(0, *count - 1);
    for (const auto& [id, name] : lines.node_lines()) {
      if (!lines.has("On-line CPU(s) list") && !lines.has("CPU(s)"))
        machine.cpus |= lines.list(name);
    }
    read_lscpu_nodes(lines, machine);
    return machine;
  });
}

}  // namespace rankfit
