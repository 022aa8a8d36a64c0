#include "backends/device_source/procfs/visibility.hpp"

#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

std::string digits_of(const std::vector<int>& gpus) {
  std::string digits;
  for (const int gpu : gpus) digits += std::to_string(gpu);
  return digits;
}

std::vector<std::string> four_uuids() { return {"GPU-ab12", "GPU-ab34", "GPU-cd56", ""}; }

std::string by_cuda(std::string_view list) {
  const auto selection = cuda_selection(list, four_uuids());
  return selection ? digits_of(selection->gpus) : "ask the driver";
}

std::string by_rocr(std::string_view list) { return digits_of(rocr_selection(list, four_uuids())); }
std::string by_hip(std::string_view list) { return digits_of(hip_selection(list, four_uuids())); }

std::string by_level_zero(std::string_view mask, bool composite) {
  const std::vector<IntelTile> tiles{{0, 0}, {0, 1}, {1, 0}, {1, 1}};
  return digits_of(level_zero_selection(mask, tiles, composite));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(visibility)

BOOST_AUTO_TEST_CASE(cuda) {
  BOOST_TEST(by_cuda("2,0, 3") == "203");
  BOOST_TEST(by_cuda("0,2,-1,1") == "02");
  BOOST_TEST(by_cuda("0,4,1") == "0");
  BOOST_TEST(by_cuda("1gpu2,0,") == "10");
  BOOST_TEST(by_cuda("GPU-c,GPU-ab1") == "20");
  BOOST_TEST(by_cuda("GPU-c,GPU-ab,GPU-ab1") == "2");
  for (const char* none : {"", "NoDevFiles", "1,1", "GPU-c,GPU-cd", "4294967296", "GPU-ee"}) {
    BOOST_TEST(by_cuda(none).empty(), none);
  }
  for (const char* unsure : {"MIG-ab12", "MIG-GPU-ab12/1/0", "0,GPU-c"}) {
    BOOST_TEST(by_cuda(unsure) == "ask the driver");
  }
}

BOOST_AUTO_TEST_CASE(rocr) {
  BOOST_TEST(by_rocr("3, gpu-AB1,0x2") == "302");
  BOOST_TEST(by_rocr("1,1,2") == "1");
  BOOST_TEST(by_rocr("2,GPU-ab,1") == "2");
  BOOST_TEST(by_rocr("0,1x,2") == "0");
  for (const char* none : {"", "-1", "4", "GPU-", "GPU-XX"})
    BOOST_TEST(by_rocr(none).empty(), none);
}

BOOST_AUTO_TEST_CASE(hip) {
  BOOST_TEST(by_hip("3,1,1,2,") == "312");
  BOOST_TEST(by_hip("GPU-cd,GPU-ab") == "20");
  BOOST_TEST(by_hip("0, 1") == "0");
  for (const char* none : {"-1", "01", "4", "GPU-ee"}) BOOST_TEST(by_hip(none).empty(), none);
}

BOOST_AUTO_TEST_CASE(level_zero_counts_tiles_when_flat_and_cards_when_composite) {
  BOOST_TEST(by_level_zero("1", false) == "1");
  BOOST_TEST(by_level_zero("1", true) == "23");
  BOOST_TEST(by_level_zero("3,9,0", false) == "03");
  BOOST_TEST(by_level_zero("1.1,0.0,0.7", true) == "03");
  BOOST_TEST(by_level_zero("1.1", false).empty());
  BOOST_TEST(by_level_zero("", false) == "0123");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
