// The order of tiles, and archives that are stopped or added to. tests/clients/pmtiles.test.js
// reads archives with the format's own library.
#include <csignal>
#include <set>

#include "grid/pyramid.hpp"
#include "tests/export/exports.hpp"

namespace knoll::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST(Hilbert, IdsAreThoseOfTheSpecificationAndFollowNeighbours) {
  // From the table of tile ids in the PMTiles 3 specification.
  EXPECT_EQ(grid::hilbert_id({0, 0, 0}), 0U);
  EXPECT_EQ(grid::hilbert_id({1, 0, 1}), 2U);
  EXPECT_EQ(grid::hilbert_id({1, 1, 0}), 4U);
  EXPECT_EQ(grid::hilbert_id({2, 0, 0}), 5U);
  EXPECT_EQ(grid::hilbert_id({12, 3423, 1763}), 19078479U);
  for (const std::uint64_t start : {85ULL, 200'000'000'000'000ULL}) {
    for (std::uint64_t id = start; id < start + 255; ++id) {
      const grid::TileAddress tile = grid::tile_of_hilbert_id(id);
      const grid::TileAddress next = grid::tile_of_hilbert_id(id + 1);
      EXPECT_EQ(grid::hilbert_id(tile), id);
      EXPECT_EQ(std::abs(next.x - tile.x) + std::abs(next.y - tile.y), 1);
    }
  }
}

TEST(Hilbert, APyramidsIdsAreFoundInOrderWithoutASearchOfTheMap) {
  for (const grid::Pyramid& pyramid :
       {grid::Pyramid(0, 7, {150, -40, -170, 10}), grid::Pyramid(2, 4, {-180, -90, 180, 90}),
        grid::Pyramid(20, 24, {-0.0001, -0.0001, 0.0001, 0.0001})}) {
    std::set<std::uint64_t> listed;
    for (std::uint64_t i = 0; i < pyramid.size(); ++i) {
      listed.insert(grid::hilbert_id(pyramid.at(i)));
      EXPECT_EQ(pyramid.number_of(pyramid.at(i)), i);
    }
    std::vector<std::uint64_t> found;
    for (auto id = pyramid.next_hilbert_id(0); id; id = pyramid.next_hilbert_id(*id + 1)) {
      found.push_back(*id);
    }
    EXPECT_THAT(found, testing::ElementsAreArray(listed));
  }
}

TEST(PmTiles, AnArchiveIsTheSameAfterAStopAKillAFullDiskOrAnAddition) {
  const TempDir dir;
  const Arguments job{"--zoom", "0-3", "--threads", "1", "--encoding", "gray8", "--footprint", "0"};
  exported(dir / "whole.pmtiles", job + Arguments{"--threads", "3"});
  const std::string whole = read_bytes(dir / "whole.pmtiles");
  const std::string output = dir / "map.pmtiles";
  const auto expect_resumed = [&](const std::string& words) {
    EXPECT_THAT(exported(output, job), HasSubstr(words));
    EXPECT_TRUE(read_bytes(output) == whole) << words;
    EXPECT_EQ(std::distance(fs::directory_iterator(dir.path()), {}), 2) << "nothing else is left";
    fs::remove(output);
  };
  for (const int signal : {SIGINT, SIGKILL}) {
    Process process(export_to(output, job));
    ASSERT_TRUE(eventually([&] { return read_bytes(output + ".partial").size() > 100'000; }));
    process.signal(signal);
    process.wait();
    expect_resumed("85 tiles");
  }
  for (const bool is_damaged : {false, true}) {
    {
      const FileSizeLimit limit(whole.size() / 2);
      expect_refusal(output, job, "File too large");
    }
    EXPECT_FALSE(fs::exists(output));
    expect_refusal(output, job + Arguments{"--seed", "other"}, "another job");
    if (is_damaged) {
      std::string partial = read_bytes(output + ".partial");
      dir.write("map.pmtiles.partial", partial.replace(partial.size() / 2, 512, 512, '\0'));
    }
    expect_resumed("resumed after");
  }
  exported(output, job + Arguments{"--zoom", "2", "--bbox", "1,1,100,50"});
  expect_resumed("after 2; made 83");
  EXPECT_THAT(exported(dir / "whole.pmtiles", job), HasSubstr("nothing to do"));
}

TEST(PmTiles, AFileThatIsNoWholeArchiveIsLeftAlone) {
  const TempDir dir;
  expect_refusal(dir.write("mine.pmtiles", "mine"), {"--zoom", "0"}, "exists");
  exported(dir / "cut.pmtiles", {"--zoom", "0"});
  fs::resize_file(dir / "cut.pmtiles", 16400);
  expect_refusal(dir / "cut.pmtiles", {"--zoom", "0"}, "cut short");
  EXPECT_EQ(std::distance(fs::directory_iterator(dir.path()), {}), 2);
}

}  // namespace
}  // namespace knoll::test
