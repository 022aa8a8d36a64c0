#include "core/launch/recording.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/launch/record_variables.hpp"

namespace rankfit {

Environment recording_variables(const Recording& recording, const Environment& environment,
                                std::optional<int> first_process) {
  if (recording.library.find_first_of(" :") != std::string::npos) {
    refuse("LD_PRELOAD cannot name {}, whose path has a space or a colon",
           printable(recording.library));
  }
  Environment variables{{record_variables::output, recording.output},
                        {record_variables::parts, recording.parts_folder()}};
  if (first_process) variables[record_variables::first_process] = std::to_string(*first_process);
  const auto put_first = [&](const std::string& name, std::string list) {
    const std::string_view earlier = lookup(environment, name).value_or("");
    if (!earlier.empty()) add_item(list, ":", earlier);
    variables[name] = std::move(list);
  };
  put_first("LD_PRELOAD", recording.library);
  // Otherwise AddressSanitizer ends a program in which another library comes before its own.
  put_first("ASAN_OPTIONS", "verify_asan_link_order=0");
  return variables;
}

}  // namespace rankfit
