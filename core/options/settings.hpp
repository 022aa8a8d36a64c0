#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/options/options.hpp"
#include "core/options/table.hpp"

namespace rankfit {

/// A value for one option, and who gave it.
struct Setting {
  std::string name;
  std::string value;  ///< as on the command line; empty for the built-in default
  Origin origin = Origin::caller;
  std::string source;  ///< for a default: "/etc/rankfit.yaml:4" or "RANKFIT_OPTIONS"

  bool operator==(const Setting&) const = default;
};

/// Settings that do not come from the caller, one for each option, weakest first.
using Defaults = std::vector<Setting>;

/// All that was asked of one use of rankfit, and by whom.
class Settings {
 public:
  explicit Settings(Use use);
  /// A C++ program's. Fields that have their built-in values count as not given.
  explicit Settings(const PlaceOptions& options);

  /// Takes the setting, unless a stronger origin has set the option. An Error names the option.
  void set(Setting setting);
  /// The same for the caller.
  void set(std::span<const OptionSetting> settings);
  /// The same for a command line, on which a list that is repeated grows.
  void append(const Option& option, std::string value);
  [[nodiscard]] Settings with(std::span<const Setting> defaults) const;

  /// Whether this use has a place for the default, and nothing stronger has taken it.
  [[nodiscard]] bool takes(const Setting& setting) const;

  const Options* operator->() const { return &values_; }
  const Options& operator*() const { return values_; }
  [[nodiscard]] Use use() const { return use_; }
  [[nodiscard]] Origin origin_of(std::string_view name) const;
  /// Those that count, in the order that they came.
  [[nodiscard]] const std::vector<Setting>& list() const { return list_; }
  /// The caller's.
  [[nodiscard]] std::vector<OptionSetting> given() const;

  /// Refuses options of `run` that contradict one another.
  void refuse_contradictions() const;

  /// For the decision. `usual` is the policy if none was chosen.
  [[nodiscard]] PlaceOptions place_options(CpuPolicy usual) const;

 private:
  Use use_;
  Options values_;
  std::vector<Setting> list_;
};

/// Refuses a default that no use could take.
void check_default(const Setting& setting);

}  // namespace rankfit
