# The project that tools/wheel.sh gives scikit-build-core, to pack a build that is already made.
cmake_minimum_required(VERSION 3.22)
project(rankfit_wheel LANGUAGES NONE)
add_custom_target(rankfit_python)
include(Contents.cmake)
