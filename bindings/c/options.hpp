#pragma once

#include <optional>
#include <rankfit/order.hpp>

#include "bindings/c/handle.hpp"
#include "api/run/request.hpp"

namespace rankfit::c {

/// What a caller's settings come to.
struct Request {
  RunRequest run{.placement = {.style = OptionStyle::fields},
                 .environment = {.style = OptionStyle::fields},
                 .overrides = {.style = OptionStyle::fields}};
  std::optional<CpuPolicy> cpu_policy;  ///< each call has a default of its own
  bool require_gpu = false;
  std::optional<int> nodes;
  std::string hostfile;
  OrderOptions order;
  std::function<bool()> interrupted;
  std::vector<OptionSetting> settings;  ///< as they were given

  /// An Error names the option, and suggests the right name for one that is misspelt.
  void set(const OptionSetting& setting);

  [[nodiscard]] PlaceOptions place_options(CpuPolicy usual) const;
};

}  // namespace rankfit::c

struct RankfitOptions : rankfit::c::Handle {
  rankfit::c::Request request;
};

namespace rankfit::c {

/// The settings that were accepted. Null gives the defaults.
inline const Request& accepted(const RankfitOptions* options) { return or_empty(options).request; }

/// The same, but throws the first failure of rankfit_options_set.
const Request& checked(const RankfitOptions* options);

}  // namespace rankfit::c
