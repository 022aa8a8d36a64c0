#pragma once

// Each C++ header declares nothing unless RANKFIT_HAS_CXX20 is defined, so that an older standard
// gives this one error and not hundreds.
#if __cplusplus > 201703L
#define RANKFIT_HAS_CXX20
#else
#error "rankfit's C++ headers need C++20: compile with -std=c++20, or use <rankfit/core.h>"
#endif
