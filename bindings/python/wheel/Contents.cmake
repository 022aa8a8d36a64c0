# Puts the binaries of the build in RANKFIT_BUILD into the wheel. pyproject.toml adds the modules.
set(component COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY ${RANKFIT_BUILD}/python/rankfit/ DESTINATION ${SKBUILD_PLATLIB_DIR}/rankfit
        USE_SOURCE_PERMISSIONS ${component} FILES_MATCHING PATTERN "*.so" PATTERN "rankfit-*"
        PATTERN __pycache__ EXCLUDE)
install(PROGRAMS ${RANKFIT_BUILD}/python/bin/rankfit DESTINATION ${SKBUILD_SCRIPTS_DIR} ${component})
install(FILES ${RANKFIT_BUILD}/NOTICES.txt DESTINATION ${SKBUILD_METADATA_DIR}/licenses OPTIONAL
        ${component})
