#include "formats/traffic/traffic_file.hpp"

#include "tests/core/order/jobs.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

void expect_traffic(std::initializer_list<std::string> texts, int ranks, const std::string& pairs) {
  for (const std::string& text : texts) {
    BOOST_TEST_CONTEXT(text) {
      const order::Traffic traffic = order::parse_traffic(text);
      BOOST_TEST(traffic.ranks() == ranks);
      BOOST_TEST(pairs_of(traffic) == pairs);
    }
  }
}

void expect_bad_traffic(const std::string& text, std::string_view words) {
  BOOST_TEST(fails_with(ErrorKind::input, words, [&] { order::parse_traffic(text); }));
}

const std::string market = "%%MatrixMarket matrix ";

}  // namespace

BOOST_AUTO_TEST_SUITE(traffic_files)

BOOST_AUTO_TEST_CASE(matrix_market_counts_both_directions_or_a_symmetric_pair_once) {
  expect_traffic(
      {market + "coordinate integer general\n% a comment\n3 3 4\n1 2 3\n2 1 4\n3 2 9\n1 1 8\n",
       market + "coordinate integer symmetric\r\n3 3 2\r\n\r\n2 1 7\r\n3\t2  9",
       market + "Coordinate REAL symmetric\n3 3 2\n2 1 7.0\n3 2 9e+00\n",
       market + "array integer general\n3 3\n0\n7\n0\n0\n0\n4\n0\n5\n0\n",
       market + "array real symmetric\n3 3\n0\n7\n0\n0\n9\n0\n"},
      3, "0-1:7 1-2:9");
  expect_traffic({market + "coordinate pattern general\n4 4 1\n1 3\n"}, 4, "0-2:1");
  expect_traffic({market + "coordinate real general\n2 2 1\n1 2 1234.5\n"}, 2, "0-1:1235");
  expect_traffic({market + "coordinate integer general\n2 2 1\n1 2 9007199254740993\n"}, 2,
                 "0-1:9007199254740993");
}

BOOST_AUTO_TEST_CASE(bad_matrix_market_gets_the_line_and_the_cause) {
  const std::string head = market + "coordinate integer general\n";
  expect_bad_traffic("% only a comment\n", "line 1: '% only a comment' is not like");
  expect_bad_traffic(market + "coordinate complex general\n", "cannot be 'complex'");
  expect_bad_traffic(market + "array real skew-symmetric\n", "cannot be 'skew-symmetric'");
  expect_bad_traffic(head, "size is missing");
  expect_bad_traffic(head + "2 3 0\n", "line 2: a matrix of 2 by 3 is not square");
  expect_bad_traffic(head + "5000000 5000000 0\n", "limit of 4194304");
  expect_bad_traffic(head + "2 2 1\n\n0 1 5\n",
                     "line 4: there is no rank 0: this format counts from 1");
  expect_bad_traffic(head + "2 2 1\n3 1 5\n", "line 3: there is no rank 3");
  expect_bad_traffic(head + "2 2 1\n2 1 -5\n", "line 3: '-5' is negative");
  expect_bad_traffic(head + "2 2 1\n2 1 nan\n", "line 3: 'nan' is not a number of bytes");
  expect_bad_traffic(head + "2 2 1\n2 1 1e19\n", "limit of 2^63");
  expect_bad_traffic(head + "2 2 2\n2 1 9e18\n1 2 9e18\n", "adds up past the limit");
  expect_bad_traffic(head + "2 2 1\n2 1 0.25\n", "give whole bytes");
  expect_bad_traffic(head + "2 2 99999999999\n2 1 5\n", "ends after 1 of its 99999999999 entries");
  expect_bad_traffic(head + "2 2 1\n2 1 5\n1 2 5\n", "line 4: the size line announced only 1");
}

BOOST_AUTO_TEST_CASE(csv_matrices_as_people_and_libraries_write_them) {
  expect_traffic({"0,5,0,0\n2,0,0,0\n0,0,0,9\n0,0,0,0\n", "0 5 0 0\r2 0 0 0\r0 0 0 9\r0 0 0 0",
                  "Traffic, run 7\n\n0;5;0;0;\n2;0;0;0;\n;;;;\n0;0;0;9;\n0;0;0;0;\n",
                  "\"0\", \"5\", \"0\", \"0\"\n2,0,0,0\n0,0,0,9.000e+00\n# idle\n0,0,0,0\n",
                  ",0,1,2,3\n0,0,5,0,0\n1,2,0,0,0\n2,0,0,0,9\n3,0,0,0,0\n",
                  "rank\t1\t2\t3\t4\n1\t\t7\t\t\n2\t\t\t\t\n3\t\t\t\t9\n4\t\t\t\t\n",
                  "0,1,2,3\n0,5,0,0\n2,0,0,0\n0,0,0,9\n0,0,0,0\n",
                  ",r0,r1,r2,r3\nr0,0,5,0,0\nr1,2,0,0,0\nr2,0,0,0,9\nr3,0,0,0,0\n"},
                 4, "0-1:7 2-3:9");
  expect_traffic({"0,1,0\n0,0,2\n0,0,0\n"}, 3, "0-1:1 1-2:2");
}

BOOST_AUTO_TEST_CASE(csv_lists_go_by_their_headings) {
  expect_traffic({"0,1,7\n3,2,9\n", "a,b,c\n0,1,5\n1,0,2\n3,2,9\n1,2,0\n",
                  "from,to,bytes\n0,1,5\n1,0,2\n3,2,9\n", "Bytes;Rank A;Rank B\n7;0;1\n9;3;2\n",
                  ",src,messages,dst,total_bytes\n0,0,4,1,7\n1,3,4,2,9\n"},
                 4, "0-1:7 2-3:9");
  BOOST_TEST(order::parse_traffic("0,1,5\n1,2,6\n2,3,7\n", 6).ranks() == 6);
}

BOOST_AUTO_TEST_CASE(bad_csv_gets_the_line_and_the_cause) {
  expect_bad_traffic("from,to,bytes\n", "no rows of numbers");
  expect_bad_traffic("0,1,5\n1,2,6\n2,0,7\n", "could be a list or a matrix");
  expect_bad_traffic("0,1\n1,2\n2,3\n3,4\n", "4 rows of 2 columns are neither");
  expect_bad_traffic("0,1,0,0\n1,0,0\n0,0,0,1\n0,0,1,0\n",
                     "line 2: the row has 3 cells, and needs 4");
  expect_bad_traffic("0,1,0,0,0\n5,0,0,0,0\n0,0,0,1,0\n0,0,1,0,0\n",
                     "line 2: the matrix has a column more");
  expect_bad_traffic("from,to,bytes\n0,1,5 MB\n", "line 2: '5 MB' is not a number of bytes");
  expect_bad_traffic("from,to,bytes\n0,1,\"1,500\"\n", "line 2: '1,500' is not a number of bytes");
  expect_bad_traffic("from,to,bytes\n0,1,1,500\n", "line 2: the row has more than 3 cells");
  expect_bad_traffic("from,to,bytes\nx,1,5\n0,1,5\n", "line 2: 'x' is not a rank's number");
  expect_bad_traffic("from,to,bytes\n#REF!,1,5\n0,1,5\n", "line 2: '#REF!' is not a rank's number");
  expect_bad_traffic("0,4194304,5\n", "limit of 4194304");
  BOOST_TEST(fails_with(ErrorKind::input,
                        "line 1: there is no rank 4: the job has 4 ranks, counted from 0",
                        [] { order::parse_traffic("1,4,5\n", 4); }));
}

BOOST_AUTO_TEST_CASE(monitoring_sums_the_kinds_that_are_pairs) {
  expect_traffic(
      {"# POINT TO POINT\nE\t0\t1\t1000 bytes\t1 msgs sent\t0,1,0\nI\t0\t1\t200 bytes\t2 msgs "
       "sent\n"
       "# OSC\nS\t0\t2\t30 bytes\t1 msgs sent\nR\t0\t2\t4 bytes\t1 msgs sent\n"
       "# COLLECTIVES\nC\t0\t1\t200 bytes\t2 msgs sent\nD\tMPI_COMM_WORLD\tprocs: 0,1,2\n"
       "O2A\t0\t8 bytes\t1 msgs sent\nA2O\t0\t8 bytes\t1 msgs sent\nA2A\t0\t8 bytes\t1 msgs "
       "sent\n"},
      3, "0-1:1200 0-2:34");
  expect_bad_traffic("# POINT TO POINT\nE\t0\t1\t10", "line 2: 'E");
  expect_bad_traffic("# POINT TO POINT\nX\t0\t1\t10 bytes", "line 2: 'X' is not a known kind");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
