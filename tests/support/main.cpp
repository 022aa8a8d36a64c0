#define BOOST_TEST_MODULE rankfit
#include <boost/test/unit_test.hpp>
