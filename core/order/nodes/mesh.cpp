#include "core/order/nodes/mesh.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <utility>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/options/values.hpp"
#include "core/order/byte_amount.hpp"

namespace rankfit::order {
namespace {

/// Axes with their sizes, slowest first.
using Shape = std::vector<std::pair<std::string, int>>;
constexpr int open_size = 0;

constexpr std::int64_t gigabyte = 1'000'000'000;
/// From the formulas and the model in docs/training.md.
constexpr std::array<std::pair<std::string_view, std::int64_t>, 10> default_bytes{
    {{"tp", 300 * gigabyte},
     {"etp", 300 * gigabyte},
     {"ep", 170 * gigabyte},
     {"dp", 9 * gigabyte},
     {"edp", 9 * gigabyte},
     {"fsdp", 9 * gigabyte},
     {"dp_shard", 9 * gigabyte},
     {"dp_replicate", 9 * gigabyte},
     {"cp", 2 * gigabyte},
     {"pp", gigabyte / 4}}};

/// The name and the value of "name=value".
std::pair<std::string, std::string_view> named_value(std::string_view item) {
  const std::size_t equals = std::min(item.find('='), item.size());
  std::string name = to_lower(trim(item.substr(0, equals)));
  if (name.empty() ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != name.npos ||
      std::isdigit(name.front()) != 0)
    refuse("{} does not start with the name of an axis, as tp=8 does", in_quotes(item));
  return {std::move(name), trim(item.substr(std::min(equals + 1, item.size())))};
}

Shape parse_shape(std::string_view text) {
  constexpr std::size_t most_axes = 16;
  Shape shape;
  for (const std::string_view item : parse_items(text)) {
    auto [name, value] = named_value(item);
    if (std::ranges::find(shape, name, &Shape::value_type::first) != shape.end())
      refuse("the axis {} is given twice", name);
    if (shape.size() == most_axes) refuse("the axes are past the limit of {}", most_axes);
    const bool is_open = item.find('=') == item.npos || value == "-1" || value == "auto";
    const int size = is_open ? open_size : in_context(name, [&, number = value] {
      return parse_number_between(number, 1, limits::ranks);
    });
    shape.emplace_back(std::move(name), size);
  }
  if (std::ranges::count(shape, open_size, &Shape::value_type::second) > 1)
    refuse("only one axis may leave its size open");
  return shape;
}

/// The ranks that the axes with a size make.
int product_of(const Shape& shape) {
  std::int64_t product = 1;
  for (const auto& axis : shape) {
    product *= std::max(axis.second, 1);
    if (product > limits::ranks) refuse("the mesh is past the limit of {} ranks", limits::ranks);
  }
  return static_cast<int>(product);
}

/// Megatron's order tp-cp-ep-dp-pp: one mesh for the dense layers, and one for any experts.
std::vector<Shape> megatron_shapes(std::string_view text) {
  std::map<std::string, int> size{{"tp", 1}, {"cp", 1},         {"pp", 1},
                                  {"ep", 1}, {"dp", open_size}, {"etp", open_size}};
  for (const auto& [name, given] : parse_shape(text)) {
    if (!size.contains(name)) refuse("there is no size {}; give tp, cp, pp, ep, etp or dp", name);
    if (given == open_size && name != "dp") refuse("only dp may leave its size open");
    size[name] = given;
  }
  std::vector<Shape> shapes{
      {{"pp", size["pp"]}, {"dp", size["dp"]}, {"cp", size["cp"]}, {"tp", size["tp"]}}};
  if (size["ep"] > 1 || size["etp"] != open_size) {
    shapes.push_back({{"pp", size["pp"]},
                      {"edp", open_size},
                      {"ep", size["ep"]},
                      {"etp", size["etp"] == open_size ? size["tp"] : size["etp"]}});
  }
  return shapes;
}

std::string_view option_of(const Options& request) {
  return request.megatron.empty() ? "--mesh" : "--megatron";
}

std::vector<Shape> shapes_of(const Options& request) {
  if (!request.megatron.empty()) return megatron_shapes(request.megatron);
  constexpr std::size_t most_meshes = 8;
  std::vector<Shape> shapes;
  for (const std::string_view text : split(request.meshes, ';')) {
    if (shapes.size() == most_meshes) refuse("the meshes are past the limit of {}", most_meshes);
    shapes.push_back(parse_shape(text));
  }
  return shapes;
}

void fit_to_ranks(Shape& shape, int ranks) {
  const int product = product_of(shape);
  const auto open = std::ranges::find(shape, open_size, &Shape::value_type::second);
  if (open == shape.end() ? product == ranks : ranks % product == 0) {
    if (open != shape.end()) open->second = ranks / product;
    return;
  }
  std::string sizes;
  for (const auto& [name, size] : shape) {
    if (size != open_size) add_item(sizes, ",", fmt::format("{}={}", name, size));
  }
  refuse("{} makes {}, {} the job's {}", sizes, counted(product, "rank"),
         open == shape.end() ? "and not" : "which does not divide", ranks);
}

void add_axes(Mesh& mesh, const Shape& shape) {
  int stride = mesh.ranks;
  for (const auto& [name, size] : shape) {
    stride /= size;
    const auto same = std::ranges::find(mesh.axes, name, &MeshAxis::name);
    if (same == mesh.axes.end()) {
      mesh.axes.push_back({name, size, stride});
    } else if (same->size != size || (size > 1 && same->stride != stride)) {
      refuse("the axis {} has other groups in each mesh, so it needs two names", name);
    }
  }
}

MeshAxis& axis_named(Mesh& mesh, std::string_view name) {
  const auto axis = std::ranges::find(mesh.axes, name, &MeshAxis::name);
  if (axis != mesh.axes.end()) return *axis;
  std::string names;
  for (const MeshAxis& known : mesh.axes) add_item(names, ", ", known.name);
  refuse("there is no axis {}; the job has {}", in_quotes(name), names);
}

void set_bytes(Mesh& mesh, const std::vector<std::string>& items) {
  for (const std::string& item : items) {
    const auto [name, amount] = named_value(item);
    MeshAxis& axis = axis_named(mesh, name);
    if (!std::exchange(axis.has_default_bytes, false)) refuse("the axis {} is given twice", name);
    axis.bytes = in_context(name, [text = amount] { return parse_byte_amount(text); });
  }
  for (MeshAxis& axis : mesh.axes) {
    if (!axis.has_default_bytes || axis.size == 1) continue;
    const auto* const usual =
        std::ranges::find(default_bytes, axis.name, [](const auto& row) { return row.first; });
    if (usual == default_bytes.end())
      refuse("the axis {0} has no default, so give its bytes, as in {0}=10G", axis.name);
    axis.bytes = usual->second;
  }
}

void set_kept(Mesh& mesh, const std::vector<std::string>& names) {
  for (MeshAxis& axis : mesh.axes)
    axis.is_kept = names.empty() && (axis.name == "tp" || axis.name == "cp" || axis.name == "ep");
  if (names.size() == 1 && to_lower(names.front()) == "none") return;
  for (const std::string& name : names) axis_named(mesh, to_lower(name)).is_kept = true;
}

}  // namespace

std::optional<int> stated_ranks(const Options& request) {
  if (request.ranks) return request.ranks;
  return in_context(option_of(request), [&]() -> std::optional<int> {
    for (const Shape& shape : shapes_of(request)) {
      if (std::ranges::find(shape, open_size, &Shape::value_type::second) == shape.end())
        return product_of(shape);
    }
    return std::nullopt;
  });
}

Mesh mesh_of(const Options& request, int ranks) {
  Mesh mesh{ranks};
  in_context(option_of(request), [&] {
    for (Shape& shape : shapes_of(request)) {
      fit_to_ranks(shape, ranks);
      add_axes(mesh, shape);
      if (mesh.shape.empty()) mesh.shape = std::move(shape);
    }
  });
  if (!request.megatron.empty()) {
    // Megatron reduces the dense gradients over dp and cp together.
    const MeshAxis context = axis_named(mesh, "cp");
    axis_named(mesh, "dp").size *= context.size;
    axis_named(mesh, "dp").stride = context.stride;
  }
  in_context("--axis-bytes", [&] { set_bytes(mesh, request.axis_bytes); });
  in_context("--keep-together", [&] { set_kept(mesh, request.keep_together); });
  return mesh;
}

}  // namespace rankfit::order
