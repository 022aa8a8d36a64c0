rankfit_test_program(socket
  SOURCES local_test.cpp
  LINKS rankfit_backends rankfit_contract
  SUITES contract meeting other_users)
