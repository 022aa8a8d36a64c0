rankfit_test_program(socket
  SOURCES socket_test.cpp
  LINKS rankfit_backends rankfit_contract
  SUITES contract rendezvous other_users)
