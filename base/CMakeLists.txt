rankfit_component(base SOURCES error.cpp text.cpp)
