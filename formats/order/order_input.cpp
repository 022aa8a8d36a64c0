#include "formats/order/order_input.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/lines.hpp"
#include "core/launch/host_list.hpp"
#include "formats/documents/json_input.hpp"

namespace rankfit::order {
namespace {

/// A list in the JSON of an order, whose items all pass `is_right`.
template <class Item, class IsRight>
std::vector<Item> list_in_order(std::string_view text, const char* key, IsRight is_right) {
  const nlohmann::json order = trim(text).starts_with('{') ? parse_json(text) : nlohmann::json();
  const auto list = order.find(key);
  if (list == order.end() || !list->is_array() || list->empty() ||
      !std::ranges::all_of(*list, is_right))
    refuse("this is not an order with '{}', as rankfit order --format json writes it", key);
  if (const auto schema = order.find("schema"); schema != order.end() && *schema != 1)
    refuse("this version reads only schema 1");
  return list->get<std::vector<Item>>();
}

}  // namespace

std::vector<std::string> parse_node_order(std::string_view text) {
  if (trim(text).starts_with('{'))
    return list_in_order<std::string>(text, "hosts",
                                      [](const nlohmann::json& host) { return host.is_string(); });
  std::vector<std::string> hosts;
  std::size_t bytes_left = limits::input_bytes;
  for_each_line(text, [&](std::string_view line) {
    line = trim(line.substr(0, line.find('#')));
    if (line.empty()) return;
    if (line.find_first_of("=\"") != line.npos)
      refuse("{} is not a host; give one a line, as rankfit order --format nodes does",
             in_quotes(line));
    for (std::string& host : expand_host_list(line, bytes_left)) hosts.push_back(std::move(host));
    if (std::ssize(hosts) > limits::ranks)
      refuse("the hosts are past the limit of {}", limits::ranks);
  });
  if (hosts.empty()) refuse("the file names no host");
  return hosts;
}

std::vector<int> parse_rank_order(std::string_view text) {
  return list_in_order<int>(text, "slots", [](const nlohmann::json& slot) {
    return slot.is_number_unsigned() && slot < limits::ranks;
  });
}

}  // namespace rankfit::order
