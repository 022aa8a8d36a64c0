#include "formats/site/site_file.hpp"

#include <rankfit/error.hpp>
#include <rankfit/testing/presets.hpp>

#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

/// For a Frontier node, which has 64 cores and 8 GPUs.
std::string settings_on(const std::string& host, const std::string& text) {
  std::string line;
  const SiteNode node{host, [] { return testing::preset("frontier"); }};
  const DefaultSources sources{.site = parse_site_file(text, "site.yaml"),
                               .owner = {"gpu", "", "ada"}};
  for (const Setting& one : sources.for_node(node, Settings(Use::run)))
    line += one.name + '=' + one.value + ' ';
  return line;
}

bool is_matched(const std::string& match, const std::string& host = "nid0042.example") {
  return !settings_on(host, "nodes: [{match: {" + match + "}, mem: local}]").empty();
}

std::string mistake_in(const std::string& text) {
  try {
    parse_site_file(text, "site.yaml");
  } catch (const Error& error) {
    return error.what();
  }
  return "none";
}

}  // namespace

BOOST_AUTO_TEST_SUITE(site_files)

BOOST_AUTO_TEST_CASE(every_way_to_write_a_list_gives_the_same) {
  for (const char* text :
       {"defaults:\n  reserve: 0,8\n", "defaults:\r\n  reserve: 0,8\r\n",
        "\ufeffdefaults:\n  reserve: '0,8'",
        "---\n# Ours.\nschema: 1\ndefaults:  # all\n    reserve: \"0,8\" # two\n...\n",
        "defaults: {reserve: [0, \"8\"]}", "defaults:\n  reserve:\n  - 0\n  - 8\nnodes:\n",
        "defaults:\n  --reserve: 0,8\n", "defaults:\n  reserve: >\n    0,8\n"}) {
    BOOST_TEST(settings_on("a", text) == "reserve=0,8 ", text);
  }
  BOOST_TEST(settings_on("a", "# Nothing yet.\n").empty());
}

BOOST_AUTO_TEST_CASE(only_the_first_entry_that_matches_overrides_the_defaults) {
  const std::string text =
      "defaults: {mem: local, no_smt: yes}\nnodes:\n- match: {host: a}\n  mem: none\n- match: {}\n "
      " reserve: 1\n";
  BOOST_TEST(settings_on("a", text) == "no-smt=yes mem=none ");
  BOOST_TEST(settings_on("b", text) == "mem=local no-smt=yes reserve=1 ");
}

BOOST_AUTO_TEST_CASE(nodes_are_matched_by_host_size_and_owner) {
  for (const char* match :
       {"host: 'nid*'", "host: NID0042", "host: '*.example'", "host: 'nid[0001-0128]'",
        "host: 'nid00[1,40-49]'", "host: [login, 'nid004?']", "host: 'login, nid*'", "cores: 64",
        "partition: [debug, 'g*'], user: ada", "gpus: [4, 8], cores: '64'"}) {
    BOOST_TEST(is_matched(match), match);
  }
  for (const char* match :
       {"host: nid", "host: 'nid[1-128]'", "host: 'nid[0043-0128]'", "cores: 128", "account: '*'",
        "user: Ada", "partition: cpu, user: ada", "host: 'nid*', gpus: 0"}) {
    BOOST_TEST(!is_matched(match), match);
  }
  BOOST_TEST(!is_matched("host: '10'", "10.0.0.7"));
}

BOOST_AUTO_TEST_CASE(a_mistake_is_named_with_its_line) {
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {"default:\n  mem: local",
            ":1: there is no key 'default' here; did you mean 'defaults'?"},
           {"reserve: 0", "options go under 'defaults'"},
           {"nodes:\n- match: {hosts: a}",
            ":2: there is no key 'hosts' here; did you mean 'host'?"},
           {"nodes:\n- mach: {host: a}", "did you mean 'match'?"},
           {"nodes:\n- match: {host: other}\n  mem: locl", ":3: --mem: 'locl' is not one of"},
           {"nodes:\n- reserve: 0", "has no 'match'"},
           {"nodes:\n- match:\n  gpus: 8", ":2: match is empty"},
           {"nodes:\n  match: {}", "nodes must be a list"},
           {"defaults: {reserve: 0,8}", "put a list in quotes or brackets"},
           {"defaults:\n  reserve:", ":2: reserve: the value is missing"},
           {"defaults:\n  mem: local\n  mem: none", ":3: the key 'mem' is given twice"},
           {"defaults:\n  dry-run: true", "cannot be a site's default"},
           {"nodes:\n- match: {host: *gpu}", ":2: this is not YAML"},
           {"defaults:\xc2\xa0{mem: local}", "no-break spaces"},
           {"schema: 2", "only schema 1"},
           {"defaults: {}\n---\nnodes: []", "a second document"},
           {",", ":1: this is not YAML: a comma"},
           {"{defaults: {mem: local}}\n,", ":2: this is not YAML: a comma"},
           {"defaults: {}\n---\n, nodes: []", ":3: this is not YAML"},
           {std::string(5000, '['), "this is not YAML"}}) {
    BOOST_TEST(mistake_in(text).find(words) != std::string::npos, mistake_in(text));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
