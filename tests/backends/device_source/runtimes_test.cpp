#include "tests/backends/device_source/fixtures.hpp"

namespace rankfit::tests {

BOOST_AUTO_TEST_SUITE(runtimes)

BOOST_AUTO_TEST_CASE(no_driver_stub_no_device_and_failure_are_four_outcomes) {
  const VisibleGpus absent = CudaDevices("libabsent.so.1").visible_gpus();
  BOOST_TEST((absent.state == DriverState::no_driver));
  BOOST_TEST(mentions(absent.detail, "libabsent.so.1"));
  BOOST_TEST((ask_cuda({{"STAND_IN_FAILURE", "34"}}).state == DriverState::stub));
  BOOST_TEST((ask_cuda({}).state == DriverState::no_device));
  BOOST_CHECK_EXCEPTION(ask_cuda({{"STAND_IN_FAILURE", "803"}}), Error, [](const Error& error) {
    return error.native_code() == 803 && mentions(error.what(), "different versions");
  });
  BOOST_TEST((HipDevices({"libabsent.so"}, {}).visible_gpus().state == DriverState::no_driver));
}

#ifdef TOOLKIT_STUB
BOOST_AUTO_TEST_CASE(the_toolkits_own_stub_is_recognised) {
  const VisibleGpus answer = CudaDevices(TOOLKIT_STUB).visible_gpus();
  BOOST_TEST((answer.state == DriverState::stub));
  BOOST_TEST(mentions(answer.detail, "LD_LIBRARY_PATH"));
}
#endif

BOOST_AUTO_TEST_CASE(a_library_that_is_no_driver_is_an_error) {
  BOOST_TEST(fails_with(ErrorKind::device, "has no cuInit",
                        [] { std::ignore = CudaDevices(STAND_IN_HIP).visible_gpus(); }));
  BOOST_TEST(fails_with(ErrorKind::device, "not a PCI address",
                        [] { ask_cuda({{"STAND_IN_GPUS", "nowhere"}}); }));
}

BOOST_AUTO_TEST_CASE(a_uuid_is_spelt_as_the_visibility_variable_takes_it) {
  const std::string gpus = "0000:03:00.0,0000:c4:00.0";
  const std::string nvidia = ask_cuda({{"STAND_IN_GPUS", gpus}}).gpus.at(1).uuid;
  BOOST_TEST(nvidia.size() == 40U);
  BOOST_TEST(ids_of(ask_cuda({{"STAND_IN_GPUS", gpus}, {"CUDA_VISIBLE_DEVICES", nvidia}})) ==
             "0000:c4:00.0");
  const std::string amd = ask_hip({{"STAND_IN_GPUS", gpus}}).gpus.at(1).uuid;
  BOOST_TEST(amd.size() == 20U);
  BOOST_TEST(ids_of(ask_hip({{"STAND_IN_GPUS", gpus}, {"ROCR_VISIBLE_DEVICES", amd}})) ==
             "0000:c4:00.0");
}

BOOST_AUTO_TEST_CASE(mig_instances_have_uuids_of_their_own) {
  const VisibleGpus answer = ask_cuda({{"STAND_IN_GPUS", "0000:03:00.0/0,0000:03:00.0/1"}});
  BOOST_REQUIRE(ids_of(answer) == "0000:03:00.0,0000:03:00.0");
  BOOST_TEST(answer.gpus[0].uuid.starts_with("MIG-"));
  BOOST_TEST(answer.gpus[0].uuid != answer.gpus[1].uuid);
}

BOOST_AUTO_TEST_CASE(hips_index_is_traced_back_through_both_filters) {
  const VisibleGpus answer = ask_hip({{"STAND_IN_GPUS", "0000:01:00.0,0000:02:00.0,0000:03:00.0"},
                                      {"ROCR_VISIBLE_DEVICES", "0,2"},
                                      {"HIP_VISIBLE_DEVICES", "1"}});
  BOOST_REQUIRE(ids_of(answer) == "0000:03:00.0");
  BOOST_TEST(answer.gpus[0].runtime_index == "2");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
