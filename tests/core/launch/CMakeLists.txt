rankfit_test_program(launch
  SOURCES exports_test.cpp hostfile_test.cpp launch_line_test.cpp launcher_test.cpp
  LINKS rankfit_fakes
  SUITES exports hostfiles launch_lines launchers)
