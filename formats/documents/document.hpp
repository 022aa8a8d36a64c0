#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace rankfit {

using Document = nlohmann::ordered_json;

/// Writes one JSON or YAML object with "schema": 1, a field or a list item at a time, so that a
/// million ranks are never held as a tree. In JSON each item has a line of its own.
class DocumentWriter {
 public:
  /// `format` is "json" or "yaml".
  explicit DocumentWriter(std::string_view format);

  void field(std::string_view key, const Document& value);
  /// Starts a list, which the items that follow go into.
  void list(std::string_view key);
  void item(const Document& value);
  [[nodiscard]] std::string finish() &&;

 private:
  void start_field(std::string_view key);
  void end_list();
  [[nodiscard]] std::string one_line(const Document& value) const;

  bool yaml_;
  std::string text_;
  long items_ = -1;  // in the open list; -1 without one
};

}  // namespace rankfit
