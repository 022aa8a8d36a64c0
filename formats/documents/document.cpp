#include "formats/documents/document.hpp"

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>

#include <nlohmann/json.hpp>

namespace rankfit {
namespace {

std::string as_json(const Document& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/true, Document::error_handler_t::replace);
}

void emit(YAML::Emitter& out, const Document& value) {
  if (value.is_object()) {
    out << YAML::Flow << YAML::BeginMap;
    for (const auto& [key, member] : value.items()) {
      out << YAML::Key << key << YAML::Value;
      emit(out, member);
    }
    out << YAML::EndMap;
  } else if (value.is_array()) {
    out << YAML::Flow << YAML::BeginSeq;
    for (const Document& element : value) emit(out, element);
    out << YAML::EndSeq;
  } else if (value.is_string()) {
    // Unquoted, a host named "no" or an address like 00:01:00.0 would be read as another type.
    out << YAML::DoubleQuoted << value.get_ref<const std::string&>();
  } else if (value.is_null()) {
    out << YAML::Null;
  } else if (value.is_boolean()) {
    out << value.get<bool>();
  } else {
    out << as_json(value);
  }
}

}  // namespace

DocumentWriter::DocumentWriter(std::string_view format)
    : yaml_(format == "yaml"), text_(yaml_ ? "schema: 1" : "{\"schema\": 1") {}

void DocumentWriter::field(std::string_view key, const Document& value) {
  start_field(key);
  text_.append(" ").append(one_line(value));
}

void DocumentWriter::list(std::string_view key) {
  start_field(key);
  if (!yaml_) text_ += " [";
  items_ = 0;
}

void DocumentWriter::item(const Document& value) {
  if (!yaml_ && items_ > 0) text_ += ',';
  text_.append(yaml_ ? "\n  - " : "\n  ").append(one_line(value));
  ++items_;
}

std::string DocumentWriter::finish() && {
  end_list();
  text_ += yaml_ ? "\n" : "}\n";
  return std::move(text_);
}

void DocumentWriter::start_field(std::string_view key) {
  end_list();
  text_ += yaml_ ? fmt::format("\n{}:", key) : fmt::format(",\n \"{}\":", key);
}

void DocumentWriter::end_list() {
  if (!yaml_ && items_ >= 0) text_ += ']';
  if (yaml_ && items_ == 0) text_ += " []";
  items_ = -1;
}

std::string DocumentWriter::one_line(const Document& value) const {
  if (!yaml_) return as_json(value);
  YAML::Emitter out;
  out.SetOutputCharset(YAML::EscapeNonAscii);
  emit(out, value);
  return out.c_str();
}

}  // namespace rankfit
