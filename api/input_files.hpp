#pragma once

// The files that users name, each read and handed to its parser.

#include <optional>
#include <string>
#include <vector>

#include "base/fail.hpp"
#include "base/posix/files.hpp"
#include "base/text.hpp"
#include "core/audit/scenario.hpp"
#include "core/options/options.hpp"
#include "core/order/traffic.hpp"

namespace rankfit::api {

/// An Error names the file.
template <class Parse>
auto parse_file(const std::string& path, Parse parse) {
  return in_context(printable(path), [&] { return parse(read_input_file(path)); });
}

std::vector<ScenarioNode> read_scenario(const std::string& path);

struct TrafficInput {
  order::Traffic traffic;
  std::vector<std::string> notes;  ///< always to be printed: what was read, and what it leaves out
};

/// The traffic that --traffic names: a file, or a set of Open MPI's monitoring files P.<rank>.prof,
/// by the prefix P, by their folder or by any one of them. `ranks` is the job's size, if known.
TrafficInput read_traffic(const Options& request, std::optional<int> ranks);

}  // namespace rankfit::api
