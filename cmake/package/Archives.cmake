# `cpack` in the build folder makes a .deb and a tarball.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The rankfit developers")
set(CPACK_PACKAGE_VENDOR rankfit)
set(CPACK_PACKAGE_DESCRIPTION
    "A command, and libraries for C++, C and Fortran, that place the ranks of a job on their nodes.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libcereal-dev)
if(RANKFIT_WITH_HWLOC)
  # It is opened at run time, so dpkg-shlibdeps cannot see it.
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libhwloc15")
endif()
include(CPack)
