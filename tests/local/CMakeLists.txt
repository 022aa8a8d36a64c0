rankfit_test_program(local
  SOURCES local_test.cpp
  LINKS rankfit_local rankfit_contract
  SUITES contract meeting other_users)
