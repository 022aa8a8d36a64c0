rankfit_component(cuda SOURCES cuda_devices.cpp PUBLIC rankfit_gpu_runtime)
