foreach(script coupled diagnostics farm long_mask program reads rendezvous variables)
  rankfit_add_test(run.${script}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh $<TARGET_FILE:probe>)
endforeach()

rankfit_add_subfolders()
