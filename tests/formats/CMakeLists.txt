rankfit_test_program(formats
  SOURCES hosts/hostfile_test.cpp launchers/exports_test.cpp launchers/order_files_test.cpp
          network/network_file_test.cpp network/slots_file_test.cpp
          network/topology_conf_test.cpp traffic/traffic_file_test.cpp
  LINKS rankfit_fakes
  SUITES exports hostfiles network_files order_files slots_files topology_conf traffic_files)
