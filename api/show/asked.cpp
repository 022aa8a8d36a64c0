#include "api/show/asked.hpp"

#include <rankfit/error.hpp>

#include "base/text.hpp"
#include "core/options/placement_options.hpp"

namespace rankfit {
namespace {

std::string_view run_line(const Environment& environment) {
  return lookup(environment, "RANKFIT_PLACEMENT").value_or("");
}

}  // namespace

void add_what_was_asked(RankReport& report, const Environment& environment,
                        const PlanOptions& given) {
  PlanOptions asked = given;
  try {
    asked = options_from_line(run_line(environment));
    for (const OptionSetting& setting : settings_of(given)) set_option(asked, setting);
    for (const std::string_view id : split(lookup(environment, "RANKFIT_GPUS").value_or(""), ',')) {
      if (!id.empty()) report.state.gpus.push_back(GpuId::parse(id));
    }
  } catch (const Error&) {
    report.state.gpus.clear();  // some other program has written these variables
  }
  report.state.options = std::move(asked);
}

std::vector<OptionSetting> other_run_options(const Environment& environment) {
  std::vector<OptionSetting> settings = settings_in_line(run_line(environment));
  std::erase_if(settings, [](const OptionSetting& setting) {
    return find_placement_option(setting.name) != nullptr;
  });
  return settings;
}

}  // namespace rankfit
