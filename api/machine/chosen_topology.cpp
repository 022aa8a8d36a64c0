#include "api/machine/chosen_topology.hpp"

#include <cstdlib>
#include <filesystem>
#include <rankfit/load_topology.hpp>

#include "backends/topology_source/live/linux_machine.hpp"
#include "backends/topology_source/nccl/nccl.hpp"
#include "backends/topology_source/sysfs/sysfs.hpp"
#include "backends/topology_source/xml.hpp"
#include "base/fail.hpp"
#include "base/posix/files.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

/// The file that `source` names, if it is NCCL's. A pipe is left unread for load_topology.
std::optional<HintFile> as_hint_file(const std::string& source) {
  if (std::error_code unknown; !std::filesystem::is_regular_file(source, unknown)) {
    return std::nullopt;
  }
  return in_context(printable(source), [&]() -> std::optional<HintFile> {
    HintFile file{source, read_input_file(source)};
    const bool may_be =
        trim(file.text).starts_with('<') && file.text.find("<system") != std::string::npos;
    if (may_be && is_nccl_xml(parse_xml(file.text))) return file;
    return std::nullopt;
  });
}

/// Calls `live` with the hints for this machine, or `described` with the source of another.
template <class Live, class Described>
auto with_chosen_source(const std::string& option, Live live, Described described) {
  if (!option.empty()) return described(option);
  const char* const variable = std::getenv("RANKFIT_TOPOLOGY");
  if (variable == nullptr || *variable == '\0') return live(std::nullopt);
  return in_context("RANKFIT_TOPOLOGY", [&] {
    const auto hints = as_hint_file(variable);
    return hints ? live(hints) : described(variable);
  });
}

}  // namespace

Topology chosen_topology(const std::string& option, Links links, sysfs::Scan* scan) {
  return with_chosen_source(
      option,
      [&](const std::optional<HintFile>& hints) {
        return Topology(LinuxMachine(nullptr, scan).live(links, hints));
      },
      [](const std::string& source) { return load_topology(source); });
}

void capture_chosen_topology(const std::string& option, const std::string& folder) {
  sysfs::Recording recording;
  const LinuxMachine machine(&recording);
  with_chosen_source(
      option,
      [&](const std::optional<HintFile>& hints) {
        return machine.live(Links::read_with_condition, hints);
      },
      [&](const std::string& source) {
        if (std::error_code unknown; !std::filesystem::is_directory(source, unknown)) {
          refuse("--capture saves this machine or a folder with a sys/ tree, not {}",
                 in_quotes(source));
        }
        return in_context(printable(source), [&] { return machine.saved(source); });
      });
  sysfs::save_capture(recording, folder);
}

}  // namespace rankfit
