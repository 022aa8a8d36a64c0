rankfit_component(hip SOURCES hip_devices.cpp PUBLIC rankfit_gpu_runtime)
