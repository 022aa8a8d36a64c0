rankfit_add_subfolders()
