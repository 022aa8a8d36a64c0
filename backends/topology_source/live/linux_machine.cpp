#include "backends/topology_source/live/linux_machine.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>

#include "backends/process/affinity.hpp"
#include "backends/topology_source/live/mlx5.hpp"
#include "backends/topology_source/nccl/hints.hpp"
#include "backends/topology_source/nccl/nccl.hpp"
#include "backends/topology_source/nvml/nvml.hpp"
#include "backends/topology_source/sysfs/sysfs.hpp"
#include "backends/topology_source/xml.hpp"
#include "base/fail.hpp"
#include "base/posix/files.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

/// Where NCCL looks without NCCL_TOPO_FILE, below the root.
constexpr const char* default_hints = "var/run/nvidia-topologyd/virtualTopology.xml";
/// Where a capture keeps hints that the user named, which apply whatever the kernel knows.
constexpr const char* given_hints = "hints.xml";

bool file_exists(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

MachineFacts parse_hints(const std::string& text) {
  const pugi::xml_document document = parse_xml(text);
  if (!is_nccl_xml(document)) refuse("the XML does not start with NCCL's 'system'");
  return read_nccl_xml(document.document_element());
}

std::string hints_note(const std::string& path, int devices) {
  return fmt::format("The hint file {} places {}.", printable(path), counted(devices, "device"));
}

}  // namespace

void LinuxMachine::record(const char* path, const std::string& text) const {
  if (recording_ != nullptr && !text.empty()) recording_->files[path] = trim(text);
}

void LinuxMachine::apply_given(const HintFile& file, MachineFacts& facts) const {
  const MachineFacts hints =
      in_context(printable(file.path), [&] { return parse_hints(file.text); });
  record(given_hints, file.text);
  if (const int placed = apply_hints(hints, facts); placed > 0) {
    facts.notes.push_back(hints_note(file.path, placed));
    return;
  }
  add_hinted_devices(hints, facts);
  facts.notes.push_back(
      fmt::format("The machine shows none of the devices of {}, so they are taken as the file "
                  "lists them, beside the machine's own CPUs.",
                  printable(file.path)));
}

void LinuxMachine::apply_found(const std::string& path, MachineFacts& facts) const {
  try {
    const std::string text = read_input_file(path);
    // NCCL always reads the file. A guest's kernel may know the NUMA nodes and not the switches.
    const HintScope scope = lacks_locality(facts) ? HintScope::all : HintScope::switches;
    facts.notes.push_back(hints_note(path, apply_hints(parse_hints(text), facts, scope)));
    record(default_hints, text);
  } catch (const Error& error) {
    facts.notes.push_back(
        fmt::format("The hint file {} is not used: {}.", printable(path), error.what()));
  }
}

MachineFacts LinuxMachine::live(Links links, const std::optional<HintFile>& given) const {
  MachineFacts facts;
  try {
    const sysfs::Tree tree("/", recording_);
    sysfs::Scan own_scan;
    sysfs::Scan& scan = scan_ != nullptr ? *scan_ : own_scan;
    const auto ask = [&] {
      sysfs::DataDirectPairs pairs = ask_mlx5_for_data_direct();
      record(sysfs::data_direct_file, sysfs::data_direct_text(pairs));
      return pairs;
    };
    facts = scan.machine([&] {
      // Only a placement lends its scan, and it needs this thread's mask in any case.
      const auto own_cpus = scan_ != nullptr ? thread_affinity(0) : std::nullopt;
      MachineFacts machine = sysfs::read_machine(tree, scan, own_cpus.value_or(CpuSet()));
      sysfs::read_data_direct(tree, scan, ask, machine);
      return machine;
    });
    if (links != Links::skip) sysfs::read_links(tree, scan, facts);
    if (links == Links::read_with_condition) sysfs::read_condition(tree, scan, facts);
  } catch (const Error& error) {
    fail(ErrorKind::topology, "cannot read this machine: {}", error.what());
  }
  if (utsname host{}; ::uname(&host) == 0) facts.name = host.nodename;

  if (given) {
    apply_given(*given, facts);
  } else {
    const char* const named = std::getenv("NCCL_TOPO_FILE");
    const bool is_named = named != nullptr && *named != '\0';
    const std::string path = is_named ? named : fmt::format("/{}", default_hints);
    if (is_named || file_exists(path)) apply_found(path, facts);
  }
  if (links != Links::skip) {
    read_nvml_links(facts);
    record(sysfs::nvlinks_file, sysfs::nvlinks_text(facts));
  }
  return facts;
}

MachineFacts LinuxMachine::saved(const std::string& folder) const {
  const sysfs::Tree tree(folder, recording_);
  sysfs::Scan scan;
  MachineFacts facts = sysfs::read_machine(tree, scan);
  sysfs::read_data_direct(tree, scan, [&] { return sysfs::captured_data_direct(tree); }, facts);
  sysfs::read_links(tree, scan, facts);
  sysfs::read_condition(tree, scan, facts);
  const std::string given = fmt::format("{}/{}", folder, given_hints);
  const std::string found = fmt::format("{}/{}", folder, default_hints);
  if (file_exists(given)) {
    apply_given({given, in_context(given_hints, [&] { return read_input_file(given); })}, facts);
  } else if (file_exists(found)) {
    apply_found(found, facts);
  }
  sysfs::read_captured_nvlinks(tree, facts);
  return facts;
}

}  // namespace rankfit
