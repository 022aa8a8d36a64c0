#include "formats/documents/json_input.hpp"

#include <set>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

using nlohmann::json;

/// A first pass that builds nothing. The library would keep the last of two equal keys silently.
class JsonChecker : public nlohmann::json_sax<json> {
 public:
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (!keys_.back().insert(name).second)
      refuse("the key {} comes twice in one object", in_quotes(name));
    return true;
  }

  bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                   const json::exception& error) override {
    const std::string_view message = error.what();
    refuse("this is not JSON: {}", printable(message.substr(message.find("] ") + 2, 240)));
  }

 private:
  bool open() {
    if (std::ssize(keys_) == limits::nesting)
      refuse("the nesting is past the limit of {} levels", limits::nesting);
    keys_.emplace_back();
    return true;
  }

  bool close() {
    keys_.pop_back();
    return true;
  }

  std::vector<std::set<std::string>> keys_;
};

}  // namespace

json parse_json(std::string_view text) {
  JsonChecker vetting;
  json::sax_parse(text, &vetting, json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
  return json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

void require_object(const json& value, std::initializer_list<std::string_view> known) {
  if (!value.is_object()) refuse("an object is needed here, not this {}", value.type_name());
  for (const auto& [key, member] : value.items()) {
    if (std::ranges::find(known, key) != known.end()) continue;
    std::string hint = suggestion(key, known);
    if (hint.empty()) {
      for (const std::string_view name : known)
        hint.append(hint.empty() ? "; the keys are " : ", ").append(name);
    }
    refuse("{} is not a key here{}", in_quotes(key), hint);
  }
}

}  // namespace rankfit
