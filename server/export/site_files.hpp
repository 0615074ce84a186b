// A site's style and the files of its page. Users edit these, and an export keeps their edits.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "server/export/record.hpp"

namespace knoll::server {

/// Hold the folder's lock while this lasts.
class SiteFiles {
 public:
  /// Claims the folder for a site. Without `force`, it refuses one that has another site's files.
  SiteFiles(std::filesystem::path folder, bool force);

  /// Whether an earlier export was started here and did not finish.
  bool was_unfinished() const { return was_unfinished_; }
  /// What the site showed when it was last finished.
  Areas areas() const;

  /// `record` is that of a pyramid, and the others have every tile that it names. The page is
  /// written last, so a site that has one is whole. With `has_new_url`, even an edited style takes
  /// the URLs of this one.
  void finish(Json style, const Record& record, bool has_new_url);

  std::filesystem::path page_path() const;

 private:
  /// Returns false, and leaves the file alone, if a user has changed it.
  bool put(const std::string& name, std::string_view bytes);
  void update_edited_style(const Json& style, bool has_new_url) const;
  void save_record() const;

  std::filesystem::path folder_;
  bool force_;
  bool was_unfinished_;
  Json record_;
};

}  // namespace knoll::server
