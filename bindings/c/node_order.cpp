#include "api/order.hpp"
#include "base/fail.hpp"
#include "bindings/c/options.hpp"
#include "formats/order/order_output.hpp"

using namespace rankfit;
using namespace rankfit::c;

struct RankfitNodeOrder : Handle {
  api::OrderedNodes value;
  std::vector<std::string> hosts;
  std::string json;
};

int rankfit_node_order_create(const rankfit_options* options, rankfit_node_order** order) {
  return make_handle(order, [&] {
    const Settings& given = checked(options).given;
    for (const char* name : {"format", "output", "check"}) {
      if (given.origin_of(name) == Origin::caller)
        refuse("only the command has the option {}", name);
    }
    RankfitNodeOrder made{.value = api::order_nodes(given)};
    made.hosts = hosts_in_order(made.value.job, made.value.order);
    return made;
  });
}

int rankfit_node_order_node_count(const rankfit_node_order* order) {
  return count_of(or_empty(order).hosts);
}

const char* rankfit_node_order_host(const rankfit_node_order* order, int node_rank) {
  return text_at(or_empty(order).hosts, node_rank);
}

int rankfit_node_order_own_rank(rankfit_node_order* order, int* node_rank) {
  return status_of(order, [&] {
    if (node_rank == nullptr) refuse("the argument for the result is null");
    *node_rank = api::own_node_rank(usable(order, "order").value);
  });
}

const char* rankfit_node_order_json(rankfit_node_order* order) {
  return cached_text(order, &RankfitNodeOrder::json, [](const RankfitNodeOrder& own) {
    return order_document(own.value.job, own.value.order, own.value.notes, "json");
  });
}

const char* rankfit_node_order_error_message(const rankfit_node_order* order) {
  return message_of(order, "there is no order");
}

void rankfit_node_order_free(rankfit_node_order* order) { delete order; }
