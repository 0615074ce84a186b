// What users stored with each release after the first keeps its meaning. A release has a folder of
// its own here. Add folders, and never alter a file in one.
//
// Each line of a folder's lists is a hash, the part of the answer that it covers, and a request.
// A part is "body", "pixels" of a PNG, JSON pointers with commas between them, a header's name, or
// "success". Bytes that a codec chooses are never pinned.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "math/hash.hpp"
#include "tests/formats/decoded_png.hpp"
#include "tests/support/server.hpp"

namespace knoll::test {
namespace {

std::string part_of(const Reply& reply, const std::string& part) {
  if (part == "success") return "";
  if (part == "body") return reply.body;
  if (part == "pixels") {
    const DecodedPng image = decoded_png(reply.body);
    return {image.bytes.begin(), image.bytes.end()};
  }
  if (!part.starts_with('/')) return reply.headers.at(part);
  const auto body = nlohmann::json::parse(reply.body);
  std::istringstream pointers(part);
  std::string values;
  for (std::string pointer; std::getline(pointers, pointer, ',');) {
    values += body.at(nlohmann::json::json_pointer(pointer)).dump();
  }
  return values;
}

/// `ask` takes a request's first word, and a stream of the rest.
void check_list(const std::string& path,
                const std::function<Reply(const std::string&, std::istream&)>& ask) {
  std::ifstream list(path);
  ASSERT_TRUE(list) << path;
  int number = 0;
  for (std::string line; std::getline(list, line);) {
    SCOPED_TRACE(fmt::format("{}:{}", path, ++number));
    if (line.empty() || line.starts_with('#')) continue;
    std::istringstream words(line);
    std::string hash;
    std::string part;
    std::string subject;
    words >> hash >> part >> subject >> std::ws;
    const Reply reply = ask(subject, words);
    ASSERT_EQ(reply.status, 200) << line << '\n' << reply.body;
    const std::string found = fmt::format("{:016x}", math::hash_text(part_of(reply, part)));
    EXPECT_TRUE(found == hash) << "line " << number << " gives " << found << ": " << line;
  }
}

class Release : public testing::TestWithParam<const char*> {
 protected:
  static std::string stored(const std::string& name) {
    return fmt::format("{}/tests/compatibility/{}/{}", KNOLL_SOURCE_DIR, GetParam(), name);
  }
};

/// A request is a target, and then a body if it is a POST.
TEST_P(Release, ItsConfigurationWorldsAndIdsGiveWhatTheyGave) {
  const Server server({"--config", stored("knoll.json")});
  check_list(stored("replies.txt"), [&](const std::string& target, std::istream& rest) {
    std::string body;
    return std::getline(rest, body) ? server.post(target, body) : server.get(target);
  });
}

/// A request is a file, and then the flags that export it or its folder, unless an earlier line has
/// done so. They run among copies of the release's own exports, and so add to those.
TEST_P(Release, ItsExportsAreMadeAlikeAndCanBeAddedTo) {
  const TempDir dir;
  std::filesystem::copy(stored("exports"), dir.path(), std::filesystem::copy_options::recursive);
  check_list(stored("exports.txt"), [&](const std::string& file, std::istream& flags) -> Reply {
    if (!flags.eof()) {
      const std::string output = dir / file.substr(0, file.find('/'));
      Arguments arguments{"export", "--worlds", stored("worlds"), "-o", output};
      for (std::string flag; flags >> flag;) arguments.push_back(flag);
      const auto run = run_knoll(arguments);
      if (run.status != 0) return {run.status, {}, run.err};
    }
    return {std::filesystem::exists(dir / file) ? 200 : 404, {}, read_bytes(dir / file)};
  });
}

INSTANTIATE_TEST_SUITE_P(Stored, Release, testing::Values("0.2"));

}  // namespace
}  // namespace knoll::test
