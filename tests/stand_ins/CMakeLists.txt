# Libraries that answer as the GPU vendors' do. Each has a folder of its own, for LD_LIBRARY_PATH:
# $<TARGET_FILE_DIR:stand_in_cuda>, and likewise for hip and nvml.
function(rankfit_stand_in api file_name)
  add_library(stand_in_${api} MODULE ${api}.cpp)
  target_link_libraries(stand_in_${api} PRIVATE rankfit_base)
  set_target_properties(stand_in_${api} PROPERTIES
    PREFIX "" SUFFIX "" OUTPUT_NAME ${file_name}
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${api})
endfunction()

rankfit_stand_in(cuda libcuda.so.1)
rankfit_stand_in(hip libamdhip64.so.7)
rankfit_stand_in(mlx5 libmlx5.so.1)
rankfit_stand_in(nvml libnvidia-ml.so.1)
