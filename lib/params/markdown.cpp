#include "params/markdown.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace knoll::params {
namespace {

constexpr std::string_view table_head =
    "| Key | Allowed | Default | Meaning |\n|---|---|---|---|\n";

std::string cell(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += c == '|' ? "\\|" : std::string(1, c);
  return escaped;
}

std::string default_cell(const Param& param) {
  if (param.is_required) return "required";
  if (!param.fallback || param.fallback->empty()) return "";
  return fmt::format(fmt::runtime(param.kind == Kind::numbers ? "`[{}]`" : "`{}`"),
                     *param.fallback);
}

std::string row_of(const Param& param, const std::string& key, const std::string& values) {
  return fmt::format("| `{}` | {}{} | {} | {} |\n", key, values,
                     param.unit.empty() ? "" : " (" + param.unit + ")", default_cell(param),
                     cell(param.help));
}

class Page {
 public:
  /// With `links`, variants and shared parameters are left to sections of their own.
  explicit Page(bool links) : links_(links) {}

  std::string rows(const Param& param, const std::string& prefix = "") {
    const std::string key = prefix + param.name;
    const bool is_list = param.kind == Kind::list;
    const Param& inner = is_list ? param.members().front() : param;
    const bool is_compound = inner.kind == Kind::object || inner.kind == Kind::variant;
    if (links_ && is_compound && (inner.kind == Kind::variant || !inner.shared_name.empty())) {
      const std::string title = inner.shared_name.empty() ? key : inner.shared_name;
      if (std::ranges::find(sections_, title, &Section::first) == sections_.end()) {
        sections_.emplace_back(title, &inner);
      }
      std::string anchor = title;
      std::erase_if(anchor, [](char c) { return c == '.' || c == '[' || c == ']'; });
      return row_of(param, key, fmt::format("{}: [`{}`](#{})", allowed(param), title, anchor));
    }
    const bool tells_items = is_list && !is_compound;
    std::string text =
        row_of(param, key, allowed(param) + (tells_items ? ", each " + allowed(inner) : ""));
    if (inner.kind == Kind::object) {
      for (const Param& member : inner.members())
        text += rows(member, key + (is_list ? "[]." : "."));
    }
    return text;
  }

  std::string table(std::span<const Param> params) {
    std::string text(table_head);
    for (const Param& param : params) text += rows(param);
    return text;
  }

  std::string sections() {
    std::string text;
    // NOLINTNEXTLINE(modernize-loop-convert): writing a section may add more.
    for (std::size_t i = 0; i < sections_.size(); ++i) {
      const auto [title, param] = sections_[i];
      text += fmt::format("\n## `{}`\n\n{}\n\n", title, param->help);
      text += param->kind == Kind::variant ? variant(*param) : table(param->members());
    }
    return text;
  }

 private:
  /// The types, then one table for each set of types that has keys in common.
  std::string variant(const Param& param) {
    std::string text = "| `type` | Meaning |\n|---|---|\n";
    std::vector<std::string> keys;
    std::map<std::string, std::vector<std::string>> takers;
    for (const Param& type : param.members()) {
      text += fmt::format("| `{}`{} | {} |\n", type.name,
                          type.name == param.fallback ? " (default)" : "", cell(type.help));
      for (const Param& member : type.members()) {
        const std::string key = rows(member);
        if (!takers.contains(key)) keys.push_back(key);
        takers[key].push_back('`' + type.name + '`');
      }
    }
    while (!keys.empty()) {
      const std::vector<std::string>& types = takers[keys.front()];
      const bool is_all = types.size() == param.members().size();
      text +=
          fmt::format("\nKeys of {}:\n\n{}",
                      is_all ? "every type" : fmt::to_string(fmt::join(types, ", ")), table_head);
      const auto has_these_types = [&](const std::string& key) { return takers[key] == types; };
      for (const std::string& key : keys) text += has_these_types(key) ? key : "";
      std::erase_if(keys, has_these_types);
    }
    return text;
  }

  using Section = std::pair<std::string, const Param*>;
  bool links_;
  std::vector<Section> sections_;
};

}  // namespace

std::string markdown_table(std::span<const Param> params) { return Page(false).table(params); }

std::string markdown_reference(const Param& root) {
  Page page(true);
  const std::string top = page.table(root.members());
  return top + page.sections();
}

}  // namespace knoll::params
