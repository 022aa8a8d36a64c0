rankfit_test_program(devices
  SOURCES contract_test.cpp files_test.cpp runtimes_test.cpp visibility_test.cpp
  LINKS rankfit_api rankfit_fakes
  SUITES contract files files_corpus runtimes visibility)
add_dependencies(test_devices stand_in_cuda stand_in_hip)
target_compile_definitions(test_devices PRIVATE
  STAND_IN_CUDA="$<TARGET_FILE:stand_in_cuda>" STAND_IN_HIP="$<TARGET_FILE:stand_in_hip>")

# Where a vendor's own files are installed, the adapters are held against them too.
find_path(RANKFIT_CUDA_INCLUDE cuda.h PATHS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include)
find_path(RANKFIT_HIP_INCLUDE hip/hip_runtime_api.h PATHS ENV ROCM_PATH /opt/rocm
  PATH_SUFFIXES include)
if(RANKFIT_CUDA_INCLUDE)
  target_sources(test_devices PRIVATE cuda_header.cpp)
  target_include_directories(test_devices SYSTEM PRIVATE ${RANKFIT_CUDA_INCLUDE})
  if(EXISTS ${RANKFIT_CUDA_INCLUDE}/../lib64/stubs/libcuda.so)
    target_compile_definitions(test_devices PRIVATE
      TOOLKIT_STUB="${RANKFIT_CUDA_INCLUDE}/../lib64/stubs/libcuda.so")
  endif()
endif()
if(RANKFIT_HIP_INCLUDE)
  target_sources(test_devices PRIVATE hip_header.cpp)
  target_include_directories(test_devices SYSTEM PRIVATE ${RANKFIT_HIP_INCLUDE})
  target_compile_definitions(test_devices PRIVATE __HIP_PLATFORM_AMD__)
endif()
