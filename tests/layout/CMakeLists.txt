rankfit_add_test(layout.includes COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/includes.sh)
