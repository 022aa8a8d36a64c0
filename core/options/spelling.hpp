#pragma once

#include <rankfit/options.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rankfit {

/// An option as the one who asked would write it: "--cores-per-rank" or "cores_per_rank".
std::string spell(OptionStyle style, std::string_view name);

/// The same with a value: "--cores-per-rank 4" or "cores_per_rank=4". A switch has the value
/// "true".
std::string spell(OptionStyle style, std::string_view name, std::string_view value);
std::string spell(OptionStyle style, std::string_view name, std::size_t value);

/// Says whose option is meant, as mpirun and srun have one of the same name.
std::string spell_oversubscribe(OptionStyle style);

/// The way to have the CPUs divided or widened.
std::string spell_policy(OptionStyle style, CpuPolicy policy);

/// The settings as pieces of a shell command, one for each.
std::vector<std::string> as_flags(std::span<const OptionSetting> settings);

}  // namespace rankfit
