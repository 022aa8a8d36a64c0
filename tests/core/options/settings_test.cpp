#include "core/options/settings.hpp"

#include <algorithm>
#include <array>

#include "core/options/placement_options.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {

BOOST_AUTO_TEST_SUITE(settings)

BOOST_AUTO_TEST_CASE(the_strongest_origin_counts_in_whatever_order_they_come) {
  std::array origins{Origin::site, Origin::launcher, Origin::user, Origin::caller};
  do {
    Settings settings(Use::run);
    Origin strongest = Origin::built_in;
    for (const Origin origin : origins) {
      settings.set({"nics_per_rank", std::to_string(static_cast<int>(origin)), origin});
      strongest = std::max(strongest, origin);
      BOOST_TEST(settings->placement.nics_per_rank == static_cast<int>(strongest));
      BOOST_TEST((settings.origin_of("nics-per-rank") == strongest));
      BOOST_TEST(settings.list().size() == 1U);
    }
  } while (std::ranges::next_permutation(origins).found);
}

BOOST_AUTO_TEST_CASE(a_name_has_one_row_for_each_use_and_one_as_a_default) {
  for (const Option& option : option_table()) {
    BOOST_TEST_INFO_SCOPE(option.name);
    for (const Use use :
         {Use::plan, Use::run, Use::show, Use::simulate, Use::order, Use::topo, Use::library}) {
      if (option.uses.has(use))
        BOOST_TEST(find_option(option.name, Origin::caller, use) == &option);
    }
    if (option.origins.has(Origin::user))
      BOOST_TEST(find_option(option.name, Origin::user, Use::run) == &option);
  }
  BOOST_TEST(std::ranges::count_if(option_table(), &Option::is_placement) ==
             std::ssize(placement_options()));
}

BOOST_AUTO_TEST_CASE(a_list_grows_on_one_command_line_and_can_be_emptied) {
  Settings settings(Use::plan);
  const Option& reserve = option_named("reserve", Origin::caller, Use::plan);
  settings.append(reserve, "0x3");
  settings.append(reserve, "8-12:4");
  BOOST_TEST(to_string(settings->placement.reserve) == "0-1,8,12");
  settings.append(reserve, "");
  BOOST_TEST(settings.with(Defaults{{"reserve", "5", Origin::site}})->placement.reserve.empty());
}

BOOST_AUTO_TEST_CASE(an_empty_value_turns_any_switch_off) {
  Settings settings(Use::run);
  for (const char* value : {"true", ""}) {
    for (const char* name : {"no-smt", "report"}) settings.set({name, value, Origin::caller});
    BOOST_TEST(settings->placement.no_smt == (*value != '\0'));
    BOOST_TEST(settings->report == (*value != '\0'));
  }
}

BOOST_AUTO_TEST_CASE(only_uses_that_start_a_program_take_defaults_beyond_the_placement) {
  const Setting memory{"mem", "local", Origin::site};
  BOOST_TEST(Settings(Use::run).takes(memory));
  BOOST_TEST(!Settings(Use::prolog).takes(memory));
  BOOST_TEST(!Settings(Use::library).takes(memory));
  BOOST_TEST(!Settings(Use::plan).takes({"format", "json", Origin::user}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
