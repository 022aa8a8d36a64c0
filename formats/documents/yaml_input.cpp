#include "formats/documents/yaml_input.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "base/limits.hpp"

namespace rankfit {
namespace {

/// Builds the documents from yaml-cpp's events. Its own YAML::LoadAll never returns at a comma
/// outside all values, where the parser reads an empty document and does not move on.
class YamlBuilder final : public YAML::EventHandler {
 public:
  using enum YamlValue::Kind;

  std::vector<YamlValue::Pointer> documents;

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(last_start_, mark.pos) == mark.pos)
      throw YAML::ParserException(mark, "a comma or other sign is outside all values");
    anchors_.clear();
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    finish({null, mark.line + 1}, anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    finish({.kind = text, .line = mark.line + 1, .text = value}, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto named = anchors_.find(anchor);
    if (named == anchors_.end()) throw YAML::ParserException(mark, "a value contains itself");
    add(named->second);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open_.push_back({{list, mark.line + 1, style == YAML::EmitterStyle::Flow}, anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open_.push_back({{map, mark.line + 1, style == YAML::EmitterStyle::Flow}, anchor});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    YamlValue value;
    YAML::anchor_t anchor = YAML::NullAnchor;
  };

  void close() {
    Open last = std::move(open_.back());
    open_.pop_back();
    finish(std::move(last.value), last.anchor);
  }

  void finish(YamlValue value, YAML::anchor_t anchor) {
    auto shared = std::make_shared<const YamlValue>(std::move(value));
    if (anchor != YAML::NullAnchor) anchors_[anchor] = shared;
    add(std::move(shared));
  }

  void add(YamlValue::Pointer value) {
    if (open_.empty()) {
      if (value->kind != null) documents.push_back(std::move(value));
      return;
    }
    YamlValue& parent = open_.back().value;
    // Aliases can nest values deeper than the parser would.
    parent.depth = std::max(parent.depth, value->depth + 1);
    if (parent.depth > limits::nesting)
      throw YamlSyntaxError(parent.line, "the values are nested too deeply");
    if (parent.kind == list) {
      parent.items.push_back(std::move(value));
    } else if (parent.entries.empty() || parent.entries.back().second) {
      parent.entries.emplace_back(std::move(value), nullptr);
    } else {
      parent.entries.back().second = std::move(value);
    }
  }

  std::vector<Open> open_;
  std::map<YAML::anchor_t, YamlValue::Pointer> anchors_;
  int last_start_ = -1;
};

}  // namespace

std::vector<YamlValue::Pointer> parse_yaml(const std::string& text) try {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  YamlBuilder builder;
  while (parser.HandleNextDocument(builder)) continue;
  return std::move(builder.documents);
} catch (const YAML::Exception& error) {
  throw YamlSyntaxError(error.mark.line + 1, error.msg);
}

}  // namespace rankfit
