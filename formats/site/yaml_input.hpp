#pragma once

#include <yaml-cpp/yaml.h>

#include <string>
#include <vector>

namespace rankfit {

/// The documents of the text that are not empty. Bad syntax is a YAML::Exception.
std::vector<YAML::Node> parse_yaml(const std::string& text);

}  // namespace rankfit
