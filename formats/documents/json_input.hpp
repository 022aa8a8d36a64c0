#pragma once

#include <initializer_list>
#include <nlohmann/json.hpp>
#include <string_view>

namespace rankfit {

/// Parses JSON with comments. Bad syntax, deep nesting and a repeated key are Errors of kind input.
nlohmann::json parse_json(std::string_view text);

/// Requires an object with no keys but `known`; a misspelt one gets a suggestion.
void require_object(const nlohmann::json& value, std::initializer_list<std::string_view> known);

}  // namespace rankfit
