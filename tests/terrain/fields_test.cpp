// Named fields, and the masks that read them, in worlds with no rivers.
#include <gmock/gmock.h>

#include "tests/terrain/sampling.hpp"

namespace knoll::test {
namespace {

using testing::HasSubstr;

/// A cone that rises 1 m in 4, from 100 m under the sea.
const std::string cone =
    R"({"type": "mountain", "profile": "cone", "height": 500, "radius": 2000})";
const std::string keys = R"("sea_level": 100, "materials": [
    {"name": "sand", "mask": [{"type": "height", "max": 200, "falloff": 100}]},
    {"name": "snow", "mask": [{"type": "height", "min": 400, "falloff": 200}]}],)";

float field_at(const Sampled& world, const std::string& name, double x) {
  const double z = 0;
  const terrain::Terrain& terrain = world.terrain();
  return terrain.values(terrain.field(name), Places::points({&x, 1}, {&z, 1}, 0)).front();
}

template <class Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const params::InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

TEST(Fields, FollowFromTheGroundAndTheSea) {
  const Sampled world(cone, keys);
  EXPECT_FLOAT_EQ(field_at(world, "height", 1800), 50);
  EXPECT_EQ(field_at(world, "surface", 1800), 100);
  EXPECT_FLOAT_EQ(field_at(world, "depth", 1800), 50);
  EXPECT_EQ(field_at(world, "water", 1800), 1);
  EXPECT_FLOAT_EQ(field_at(world, "Surface", 1000), 250);
  EXPECT_EQ(field_at(world, "depth", 1000), 0);
  EXPECT_EQ(field_at(world, "water", 1000), 0);
  EXPECT_NEAR(field_at(world, "slope", 1000), std::atan(0.25) * 180 / M_PI, 1e-3);
  EXPECT_EQ(field_at(world, "slope", 3000), 0);
}

TEST(Fields, WeightsSumToOneAndAgreeWithTheMasks) {
  const Sampled world(cone, keys);
  for (const double x : axis(0, 50, 45)) {
    EXPECT_NEAR(field_at(world, "weight.sand", x) + field_at(world, "weight.snow", x) +
                    field_at(world, "weight.ground", x),
                1, 1e-6);
  }
  EXPECT_NEAR(field_at(world, "weight.snow", 800), 0.5, 1e-5);  // halfway down its falloff
  EXPECT_EQ(field_at(world, "weight.sand", 1900), 1);
  EXPECT_EQ(field_at(world, "material", 1900), 0);
  EXPECT_EQ(field_at(world, "material", 100), 1);
  EXPECT_EQ(field_at(world, "material", 900), 2);
}

TEST(Fields, AMissingOneNamesWhatGivesIt) {
  const Sampled world(cone, keys);
  const auto asking = [&](const char* name) {
    return refusal([&] { world.terrain().field(name); });
  };
  EXPECT_THAT(asking("flow"), HasSubstr("field: flow comes from a drainage layer"));
  EXPECT_THAT(asking("rain"), HasSubstr("climate section"));
  EXPECT_THAT(asking("weight.ice"), HasSubstr("snow"));
  EXPECT_THAT(asking("wetness"), HasSubstr("above_water"));
}

TEST(Fields, ALayersMaskSeesTheGroundBelowIt) {
  const auto raised = [](const std::string& mask) {
    return Sampled(cone + R"(, {"type": "constant", "value": 7, "mask": [)" + mask + "]}", keys);
  };
  const Sampled world = raised(R"({"type": "field", "name": "depth", "min": 30})");
  EXPECT_FLOAT_EQ(world.at(1800, 0), 57);
  EXPECT_FLOAT_EQ(world.at(1680, 0), 80);
  EXPECT_THAT(refusal([&] { raised(R"({"type": "material", "name": "snow"})"); }),
              HasSubstr("/layers/1/mask/0/name: materials are painted on the finished ground"));
  EXPECT_THAT(refusal([&] { raised(R"({"type": "field", "name": "flow"})"); }),
              HasSubstr("/layers/1/mask/0/name: flow comes from a drainage layer"));
}

TEST(Fields, ObjectsKeepToTheirMaterial) {
  const Sampled world(cone, keys + R"("objects": [
      {"kind": "yeti", "spacing": 60, "mask": [{"type": "material", "name": "snow"}]}],)");
  const auto yetis = world.world().objects().within({{0, 0}, {1, 1}, {2500, 2500}}, 0);
  double furthest = 0;
  for (const auto& yeti : yetis) {
    furthest = std::max(furthest, std::hypot(yeti.position[0], yeti.position[2]));
  }
  EXPECT_GT(furthest, 740);
  EXPECT_LE(furthest, 800);
}

}  // namespace
}  // namespace knoll::test
