// links: rankfit_formats
#include "formats/order/order_input.hpp"

#include <cstdint>
#include <cstdlib>
#include <rankfit/error.hpp>

#include "core/order/nodes/node_traffic.hpp"

// Meshes, their bytes, and the saved orders that `run` applies.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rankfit;
  const std::string text(reinterpret_cast<const char*>(data), size);
  const auto read_mesh = [](std::string meshes, std::string megatron, std::string bytes) {
    Options request;
    request.meshes = std::move(meshes);
    request.megatron = std::move(megatron);
    request.axis_bytes = {std::move(bytes)};
    order::node_traffic_of(order::mesh_of(request, 48), 4);
  };
  const std::initializer_list<std::function<void()>> readers{
      [&] { read_mesh(text, "", "dp=1"); }, [&] { read_mesh("", text + ",", "dp=1"); },
      [&] { read_mesh("pp=2,ep", "", "ep=" + text); }, [&] { order::parse_node_order(text); },
      [&] { order::parse_rank_order(R"({"schema": 1, "slots": )" + text + "}"); }};
  for (const auto& read : readers) {
    try {
      read();
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::input) std::abort();
    }
  }
  return 0;
}
