rankfit_test_program(folder
  SOURCES shared_folder_test.cpp
  LINKS rankfit_backends
  SUITES shared_folder)
