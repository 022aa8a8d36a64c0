find_package(benchmark REQUIRED)
rankfit_add_subfolders()
