#include "formats/site/site_file.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/launch/host_list.hpp"
#include "core/options/values.hpp"
#include "formats/documents/yaml_input.hpp"

namespace rankfit {
namespace {

[[noreturn]] void refuse_site_key(std::string_view key,
                                  std::initializer_list<std::string_view> known,
                                  std::string_view hint) {
  const std::string close = suggestion(key, known);
  refuse("there is no key {} here{}", in_quotes(key), close.empty() ? hint : close);
}

/// One value, or the values of a list.
std::vector<std::string> yaml_values(const YamlValue& value) {
  if (value.kind == YamlValue::Kind::text) return {value.text};
  if (value.kind == YamlValue::Kind::null)
    refuse("the value is missing; put one that starts with # or ~ in quotes");
  const auto is_text = [](const auto& item) { return item->kind == YamlValue::Kind::text; };
  if (!value.entries.empty() || !std::ranges::all_of(value.items, is_text))
    refuse("the value is neither text nor a list of texts");
  std::vector<std::string> values;
  values.reserve(value.items.size());
  for (const auto& item : value.items) values.push_back(item->text);
  return values;
}

/// The items of such values between commas, but for the commas inside nid[1,3].
std::vector<std::string> yaml_items(const YamlValue& value) {
  std::vector<std::string> items;
  for (const std::string& text : yaml_values(value)) {
    for (const std::string_view item : host_list_items(text)) items.emplace_back(item);
  }
  if (items.empty()) refuse("the list is empty");
  return items;
}

std::vector<int> yaml_numbers(const YamlValue& value, int most) {
  std::vector<int> numbers;
  for (const std::string& item : yaml_items(value))
    numbers.push_back(parse_number_between(item, 0, most));
  return numbers;
}

class SiteFileReader {
 public:
  explicit SiteFileReader(const std::string& path) : path_(printable(path)) {}

  SiteFile read(const std::string& text) {
    // These come with text that is copied from a web page.
    const std::string_view hint =
        text.find("\xc2\xa0") == text.npos
            ? ""
            : "; the file has no-break spaces, which are not spaces to YAML";
    try {
      const std::vector<YamlValue::Pointer> documents = parse_yaml(text);
      if (documents.size() > 1) {
        line_ = documents[1]->line;
        refuse("a second document starts here; remove the --- before it");
      }
      return documents.empty() ? SiteFile() : read_top(*documents.front());
    } catch (const YamlSyntaxError& error) {
      refuse("{}:{}: this is not YAML: {}{}", path_, error.line, printable(error.what()),
             hint.empty() ? "; indent with spaces, and put text with * or [ in quotes" : hint);
    } catch (const Error& error) {
      refuse("{}: {}{}", place(), error.what(), hint);
    }
  }

 private:
  using Visit = std::function<void(const std::string& key, const YamlValue& value)>;

  [[nodiscard]] std::string place() const { return fmt::format("{}:{}", path_, line_); }

  /// Keys may be written as flags, or with underscores.
  void for_each_key(const YamlValue& map, std::string_view what, const Visit& visit) {
    if (map.kind == YamlValue::Kind::null) return;
    line_ = map.line;
    if (map.kind != YamlValue::Kind::map) refuse("{} must have the form 'key: value'", what);
    std::set<std::string> seen;
    for (const auto& [name, value] : map.entries) {
      line_ = name->line;
      std::string key = with_dashes(to_lower(name->text));
      if (key.starts_with("--")) key.erase(0, 2);
      if (key == "<<") refuse("merge keys are not read; put what entries share under 'defaults'");
      // In {reserve: 0,8} YAML takes the 8 for another key.
      if (map.in_brackets && value->kind == YamlValue::Kind::null)
        refuse("{} has no value; inside braces, put a list in quotes or brackets", in_quotes(key));
      if (!seen.insert(key).second) refuse("the key {} is given twice", in_quotes(key));
      visit(key, *value);
    }
  }

  Setting read_setting(const std::string& key, const YamlValue& value) {
    Setting setting{key, "", Origin::site, place()};
    for (const std::string& item : in_context(printable(key), [&] { return yaml_values(value); }))
      add_item(setting.value, ",", trim(item));
    check_default(setting);
    return setting;
  }

  NodeMatch read_match(const YamlValue& map) {
    NodeMatch match;
    for_each_key(map, "match", [&](const std::string& key, const YamlValue& value) {
      if (key == "host") {
        match.hosts = yaml_items(value);
      } else if (key == "cores") {
        match.cores = yaml_numbers(value, limits::cpus);
      } else if (key == "gpus") {
        match.gpus = yaml_numbers(value, limits::devices);
      } else if (key == "partition") {
        match.partitions = yaml_items(value);
      } else if (key == "account") {
        match.accounts = yaml_items(value);
      } else if (key == "user") {
        match.users = yaml_items(value);
      } else {
        refuse_site_key(key, {"host", "cores", "gpus", "partition", "account", "user"},
                        "; match takes host, cores, gpus, partition, account and user");
      }
    });
    return match;
  }

  SiteEntry read_entry(const YamlValue& map) {
    SiteEntry entry;
    bool has_match = false;
    for_each_key(map, "an entry of nodes", [&](const std::string& key, const YamlValue& value) {
      if (key == "match") {
        if (value.kind == YamlValue::Kind::null)
          refuse("match is empty; indent its keys, or write {{}} for every node");
        entry.match = read_match(value);
        has_match = true;
      } else if (key == "host" || key == "cores" || key == "partition" || key == "account" ||
                 key == "user" ||
                 !suggestion(key, std::array<std::string_view, 1>{"match"}).empty()) {
        refuse_site_key(key, {"match"}, "; it belongs under 'match'");
      } else {
        entry.settings.push_back(read_setting(key, value));
      }
    });
    if (!has_match) refuse("the entry has no 'match'; 'match: {{}}' is for every node");
    return entry;
  }

  SiteFile read_top(const YamlValue& map) {
    SiteFile file;
    for_each_key(map, "the file", [&](const std::string& key, const YamlValue& value) {
      if (key == "schema") {
        if (yaml_values(value) != std::vector<std::string>{"1"})
          refuse("this version reads only schema 1");
      } else if (key == "defaults") {
        for_each_key(value, "defaults", [&](const std::string& name, const YamlValue& setting) {
          file.defaults.push_back(read_setting(name, setting));
        });
      } else if (key == "nodes") {
        if (value.kind != YamlValue::Kind::list && value.kind != YamlValue::Kind::null)
          refuse("nodes must be a list, with '- ' before each entry");
        for (const auto& entry : value.items) file.nodes.push_back(read_entry(*entry));
      } else {
        refuse_site_key(key, {"schema", "defaults", "nodes"}, "; options go under 'defaults'");
      }
    });
    return file;
  }

  std::string path_;
  int line_ = 1;  // of what is being read
};

}  // namespace

SiteFile parse_site_file(const std::string& text, const std::string& path) {
  return SiteFileReader(path).read(text);
}

}  // namespace rankfit
