#include "formats/traffic/traffic_file.hpp"

#include "formats/traffic/recording.hpp"
#include "tests/core/order/jobs.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

void expect_traffic(std::initializer_list<std::string> texts, int ranks, const std::string& pairs) {
  for (const std::string& text : texts) {
    BOOST_TEST_CONTEXT(text) {
      const order::Traffic traffic = order::parse_traffic(text).traffic;
      BOOST_TEST(traffic.ranks() == ranks);
      BOOST_TEST(pairs_of(traffic) == pairs);
    }
  }
}

void expect_bad_traffic(const std::string& text, std::string_view words) {
  BOOST_TEST(fails_with(ErrorKind::input, words, [&] { order::parse_traffic(text); }));
}

/// The text is refused for the cause, and the message offers a layout that gives the pairs.
void expect_settled(const std::string& text, std::string_view cause, const std::string& layout,
                    const std::string& pairs) {
  BOOST_TEST_CONTEXT(text) {
    expect_bad_traffic(text, cause);
    expect_bad_traffic(text, "(--traffic-layout " + layout + ")");
    BOOST_TEST(pairs_of(order::parse_traffic(text, {.layout = layout}).traffic) == pairs);
  }
}

/// The same for a choice of columns, where rank 0 sends 70 bytes to rank 1.
void expect_settled_by_columns(const std::string& text, std::string_view cause,
                               const std::vector<std::string>& columns) {
  BOOST_TEST_CONTEXT(text) {
    expect_bad_traffic(text, cause);
    expect_bad_traffic(text, "--traffic-columns");
    BOOST_TEST(pairs_of(order::parse_traffic(text, {.columns = columns}).traffic) == "0-1:70");
  }
}

std::string market(const std::string& rest) { return "%%MatrixMarket matrix " + rest; }

}  // namespace

BOOST_AUTO_TEST_SUITE(traffic_files)

BOOST_AUTO_TEST_CASE(matrix_market_counts_both_directions_or_a_symmetric_pair_once) {
  expect_traffic(
      {market("coordinate integer general\n% a comment\n3 3 4\n1 2 3\n2 1 4\n3 2 9\n1 1 8\n"),
       market("coordinate integer symmetric\r\n3 3 2\r\n\r\n2 1 7\r\n3\t2  9"),
       market("Coordinate REAL symmetric\n3 3 2\n2 1 7.0\n3 2 9e+00\n"),
       market("array integer general\n3 3\n0\n7\n0\n0\n0\n4\n0\n5\n0\n"),
       market("array real symmetric\n3 3\n0\n7\n0\n0\n9\n0\n")},
      3, "0-1:7 1-2:9");
  expect_traffic({market("coordinate pattern general\n4 4 1\n1 3\n")}, 4, "0-2:1");
  expect_traffic({market("coordinate real general\n2 2 1\n1 2 1234.5\n")}, 2, "0-1:1235");
  expect_traffic({market("coordinate integer general\n2 2 1\n1 2 9007199254740993\n")}, 2,
                 "0-1:9007199254740993");
}

BOOST_AUTO_TEST_CASE(bad_matrix_market_gets_the_line_and_the_cause) {
  const std::string head = market("coordinate integer general\n");
  expect_bad_traffic("% only a comment\n", "line 1: '% only a comment' is not like");
  expect_bad_traffic(market("coordinate complex general\n"), "cannot be 'complex'");
  expect_bad_traffic(market("array real skew-symmetric\n"), "cannot be 'skew-symmetric'");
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
  BOOST_TEST(order::parse_traffic("0,1,5\n1,2,6\n2,3,7\n", {6}).traffic.ranks() == 6);
}

BOOST_AUTO_TEST_CASE(labels_decide_which_rank_a_row_or_column_is) {
  expect_traffic(
      {",r2,r0,r3,r1\nr3,0,0,0,0\nr0,0,0,0,50\nr2,0,0,90,0\nr1,0,20,0,0\n",
       "src,0,1,3\n0,,50,\n1,20,,\n2,,,90\n",
       ",bytes,bytes,bytes\ndst,0,1,3\nsrc,,,\n0,,50,\n1,20,,\n2,,,90\n",
       ",to 1,to 2,to 3\nfrom 0,70,0,0\nfrom 1,0,0,0\nfrom 2,0,0,90\n",
       "src,0,1,3,All\n0,0,50,0,50\n1,20,0,0,20\n2,0,0,90,90\nAll,20,50,90,160\n",
       "Sum,Column Labels\nRow Labels,1,3,Total\n0,70,,70\n2,,90,90\nTotal,70,90,160\n",
       ",rank 3 (n1),rank 1 (n0)\nrank 0 (n0),0,70\nrank 2 (n1),90,0\n",
       "Ranks,4\n,V1,V2,V3,V4\n0,0,70,0,0\n1,0,0,0,0\n2,0,0,0,90\n3,0,0,0,0\n",
       "\"a\" \"b\" \"c\" \"d\"\n\"a\" 0 70 0 0\n\"b\" 0 0 0 0\n\"c\" 0 0 0 90\n\"d\" 0 0 0 0\n",
       "  0  1 2  3\n0 0 70 0  0\n1 0  0 0  0\n2 0  0 0 90\n3 0  0 0  0\n",
       ",nid7,nid7,nid8,nid8\nnid7,0,70,0,0\nnid7,0,0,0,0\nnid8,0,0,0,90\nnid8,0,0,0,0\n"},
      4, "0-1:70 2-3:90");
  expect_traffic({",50,60,70\n50,,0,0\n60,0,,0\n70,0,0,\n"}, 4, "0-1:100 0-2:120 0-3:140");
  BOOST_TEST(order::parse_traffic("src,0,1,3\n0,,70,\n2,,,90\n", {6}).traffic.ranks() == 6);
  expect_bad_traffic(",,1,2\n0,0,5,0\n1,0,0,0\n2,0,0,5\n", "could be ranks");
  expect_bad_traffic(",0,1,2\n0,0,5,0\n1,0,0,0\n1,0,0,5\n", "two rows have the label '1'");
  expect_bad_traffic(",a,b,c,d\nb,0,5,0,0\na,0,0,0,0\nc,0,0,0,0\nd,0,0,0,0\n",
                     "the row 'b' stands where the column 'a' does");
  expect_bad_traffic(
      ",n0g0,n10g0,n1g0,n1g1\nn0g0,0,5,0,0\nn10g0,0,0,0,0\nn1g0,0,0,0,0\nn1g1,0,0,0,0\n",
      "sorted as text");
}

BOOST_AUTO_TEST_CASE(a_heading_must_identify_one_column_for_each_role) {
  expect_traffic(
      {"src,dst,avg_bytes,total_bytes\n0,1,8,70\n",
       "src_node,dst_node,srcRank,dstRank,nBytes\n0,0,0,1,70\n", "count,src,dst\n70,0,1\n",
       "value,i,j\n70,0,1\n", "index,variable,value\n0,1,30\n0,1,40\n", "# bytes src dst\n70 0 1\n",
       "# bytes between ranks\n0 1 70\n", ",,0\n0,1,70\n",
       ",,bytes,bytes\n,,mean,sum\nsrc,dst,,\n0,1,7,70\n", "from,to,bytes\n0,1,70\nTotal,,70\n",
       "call,phase,src,dst,bytes,note\nsend,halo,0,1,70,\n"},
      2, "0-1:70");
  expect_settled_by_columns("src,dst,bytes_in,bytes_out\n0,1,5,70\n",
                            "the bytes could be in the column 'bytes_in' or 'bytes_out'",
                            {"src", "dst", "Bytes_Out"});
  expect_settled_by_columns("src,origin,dst,bytes\n1,0,1,70\n", "a rank could be in the column",
                            {"2", "3", "4"});
  expect_settled_by_columns("src,dst,calls,size\n0,1,3,70\n", "the bytes of one message or of all",
                            {"1", "2", "4"});
  expect_settled_by_columns("src,dst,MiB\n0,1,70\n", "'MiB' gives the amounts a unit",
                            {"1", "2", "3"});
  expect_settled_by_columns("30,0,1\n20,1,0\n10,0,1\n10,0,1\n", "look more like ranks",
                            {"2", "3", "1"});
  expect_bad_traffic(",dst,bytes\n0,1,5\n1,2,5\n2,1,5\n3,0,5\n", "the first column is an index");
  for (const auto& [columns, cause] :
       {std::pair<std::vector<std::string>, const char*>{{"1", "2"}, "needs three"},
        {{"1", "2", "4"}, "no column 4"},
        {{"1", "2", "byte"}, "did you mean 'bytes'"},
        {{"1", "from", "3"}, "twice"}}) {
    const order::TrafficHints hints{.columns = columns};
    BOOST_TEST(fails_with(ErrorKind::input, cause,
                          [&] { order::parse_traffic("from,to,bytes\n0,1,5\n", hints); }));
  }
}

BOOST_AUTO_TEST_CASE(two_readings_are_refused_with_the_option_that_settles_them) {
  const std::string pairs = "0-1:70 2-3:90";
  expect_settled("0,1,2\n0,1,70\n2,3,40\n3,2,20\n3,2,30\n", "the first row is 0, 1, 2",
                 "list,headings", pairs);
  expect_settled(",0,1,2\n0,0,1,70\n1,2,3,90\n", "have numbers for names", "list,labels", pairs);
  expect_settled("0,0,1,70\n1,2,3,40\n2,3,2,20\n3,3,2,30\n", "the first column numbers",
                 "list,labels", pairs);
  expect_settled("from,to,bytes\n1,2,70\n3,4,90\n", "a rank 1 and no rank 0", "from-1", pairs);
  expect_settled("from,to,bytes\n1,2,70\n", "a rank 1 and no rank 0", "from-0", "1-2:70");
  expect_settled("4,4,3\n0,1,70\n2,3,40\n3,2,50\n", "a matrix's sizes", "list,headings", pairs);
  expect_settled("from,to,bytes\n0,1,30\n1,0,40\n2,3,40\n3,2,50\n6,6,160\n",
                 "the last row is the sum", "totals", pairs);
  expect_settled("0,0,1,2,3\n0,0,70,0,0\n1,0,0,0,0\n2,0,0,0,90\n3,0,0,0,0\n", "could be ranks",
                 "matrix,headings,labels", pairs);
  expect_settled("0,70,0,0,70\n0,0,0,0,0\n0,0,0,90,90\n0,0,0,0,0\n0,70,0,90,160\n",
                 "the last row and column are the sums", "totals", pairs);
  const std::string reordered = "r2,r0,r3,r1\n0,0,90,0\n0,0,0,70\n0,0,0,0\n0,0,0,0\n";
  expect_settled(reordered, "the rows have no ranks as labels", "same-order", pairs);
  expect_settled(reordered, "the rows have no ranks as labels", "rank-order", "0-3:90");
  BOOST_TEST(fails_with(ErrorKind::input, "only one of list and matrix",
                        [] { order::parse_traffic("0,1,5", {.layout = "list,matrix"}); }));
  expect_bad_traffic(market("coordinate integer symmetric\n2 2 2\n1 2 5\n2 1 5\n"),
                     "on both sides of the diagonal");
}

BOOST_AUTO_TEST_CASE(no_row_of_data_is_taken_for_headings_or_totals) {
  const std::string pairs = "0-1:70 2-3:90";
  expect_traffic({"op,src,dst,bytes\nall_reduce,0,1,70\nall_reduce,2,3,90\n"}, 4, pairs);
  expect_settled("op,src,dst,bytes\nsend,0,1,70\nall_reduce,2,3,90\n",
                 "the last row starts with 'all_reduce'", "no-totals", pairs);
  BOOST_TEST(
      pairs_of(order::parse_traffic("n1,0,n2,1,70\nn2,2,n3,3,90\n", {.columns = {"2", "4", "5"}})
                   .traffic) == pairs);
  const std::string labelled = "src,1,3,All\n0,70,0,70\n2,0,90,90\nAll,70,90,160\n";
  BOOST_TEST(pairs_of(order::parse_traffic(labelled, {.layout = "totals"}).traffic) == pairs);
  BOOST_TEST(fails_with(ErrorKind::input, "line 2: the row has more than 3 cells", [] {
    order::parse_traffic("from,to,bytes\n0,1,1,500\n", {.columns = {"1", "2", "3"}});
  }));
}

BOOST_AUTO_TEST_CASE(the_notes_say_what_was_read_and_what_it_leaves_out) {
  const auto notes = [](const std::string& text) {
    return order::traffic_notes("f", order::parse_traffic(text));
  };
  BOOST_TEST(notes("src,dst,avg_bytes,total_bytes\n0,1,8,70\n") ==
             std::vector<std::string>{"read 'f' as a list of pairs ('src' and 'dst', bytes in "
                                      "'total_bytes'): 2 ranks, 70 bytes"});
  BOOST_TEST(notes(",1,2,All\n1,0,5,5\n2,0,0,0\n").at(0) ==
             "read 'f' as a matrix with ranks as labels counted from 1, without its totals: 2 "
             "ranks, 5 bytes");
  BOOST_TEST(notes(order::recording_header(2, 1, 100) + order::recording_entry(0, 1, 300))
                 .at(1)
                 .starts_with("collectives moved at least 100 bytes more, 25.0% of all traffic"));
}

BOOST_AUTO_TEST_CASE(bad_csv_gets_the_line_and_the_cause) {
  expect_bad_traffic("from,to,bytes\n", "no rows of numbers");
  expect_bad_traffic("0,1,5\n1,2,6\n2,0,7\n", "could be a list or a matrix");
  expect_bad_traffic("0,1\n1,2\n2,3\n3,4\n", "4 rows of 2 columns are neither");
  expect_bad_traffic("0,1,0,0\n1,0,0\n0,0,0,1\n0,0,1,0\n",
                     "line 2: the row has 3 cells, and needs 4");
  expect_bad_traffic("0,1,0,0,0\n5,0,0,0,0\n0,0,0,1,0\n0,0,1,0,0\n",
                     "4 rows of 5 columns are neither");
  expect_bad_traffic("from,to,bytes\n0,1,5 MB\n", "line 2: '5 MB' is not a number of bytes");
  expect_bad_traffic("from,to,bytes\n0,1,\"1,500\"\n", "line 2: '1,500' is not a number of bytes");
  expect_bad_traffic("from,to,bytes\n0,1,1,500\n", "line 2: the row has more than 3 cells");
  expect_bad_traffic("from,to,bytes\nx,1,5\n0,1,5\n", "line 2: 'x' is not a rank's number");
  expect_bad_traffic("from,to,bytes\n#REF!,1,5\n0,1,5\n", "line 2: '#REF!' is not a rank's number");
  expect_bad_traffic("0,4194304,5\n", "limit of 4194304");
  BOOST_TEST(fails_with(ErrorKind::input,
                        "line 1: there is no rank 4: the job has 4 ranks, counted from 0",
                        [] { order::parse_traffic("1,4,5\n", {4}); }));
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
  expect_traffic({"I\t0\t1\t9 bytes\t2 msgs sent\nD\tMPI_COMM_WORLD\tprocs: 0,1,2\n"}, 3, "0-1:9");
  expect_bad_traffic(
      "# POINT TO POINT\nD\tMPI_COMM_WORLD\tprocs: 0,1\nD\tMPI_COMM_WORLD\tprocs: 0,1,2\n",
      "two runs, of 2 and 3 ranks");
  expect_bad_traffic("# POINT TO POINT\nE\t0\t1\t10", "line 2: 'E");
  expect_bad_traffic("# POINT TO POINT\nX\t0\t1\t10 bytes", "line 2: 'X' is not a known kind");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
