// same_settings CASES: for each line of JSON in that file, prints what C++ and C make of its
// settings.
#include <rankfit/rankfit.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <rankfit/mpi.hpp>
#include <string>

#include "formats/documents/plan_document.hpp"

namespace {

using rankfit::Document;

Document placed_by_cpp(const Document& given) {
  rankfit::PlaceOptions options;
  for (const auto& [name, value] : given.items()) options.settings.push_back({name, value});
  const rankfit::Placement placement = rankfit::place(MPI_COMM_WORLD, options);
  return Document::parse(rankfit::render_plan_document({{placement}, placement.findings}, "json"));
}

rankfit_options* c_options(const Document& given) {
  rankfit_options* options = nullptr;
  rankfit_options_create(&options);
  for (const auto& [name, value] : given.items())
    rankfit_options_set(options, name.c_str(), value.get_ref<const std::string&>().c_str());
  return options;
}

Document placed_by_c(const Document& given) {
  rankfit_options* const options = c_options(given);
  rankfit_placement* placement = nullptr;
  rankfit_place_with(MPI_COMM_WORLD, options, &placement);
  const Document rank = Document::parse(rankfit_json(placement));
  rankfit_free(placement);
  rankfit_options_free(options);
  return {{"ranks", Document::array({rank})}, {"findings", rank["findings"]}};
}

Document planned_by_c(const Document& given, int ranks) {
  rankfit_options* const options = c_options(given);
  rankfit_topology* machine = nullptr;
  rankfit_topology_load(nullptr, &machine);
  rankfit_plan* plan = nullptr;
  rankfit_plan_create(machine, ranks, options, &plan);
  Document planned = Document::parse(rankfit_plan_json(plan));
  rankfit_plan_free(plan);
  rankfit_topology_free(machine);
  rankfit_options_free(options);
  return planned;
}

}  // namespace

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  std::ifstream cases(argv[1]);
  for (std::string line; std::getline(cases, line);) {
    const Document one = Document::parse(line);
    for (const auto& [name, value] : one["variables"].items())
      ::setenv(name.c_str(), value.get_ref<const std::string&>().c_str(), 1);
    Document dividing = one["given"];
    dividing["cpu-policy"] = "divide";
    const Document answers{{"cpp", placed_by_cpp(dividing)},
                           {"c", placed_by_c(dividing)},
                           {"c_plan", planned_by_c(one["given"], one["ranks"])}};
    std::cout << answers << '\n';
  }
  MPI_Finalize();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
