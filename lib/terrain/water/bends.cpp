#include "terrain/water/bends.hpp"

#include <array>
#include <utility>

#include "terrain/water/course.hpp"
#include "terrain/water/drawn_rivers.hpp"
#include "terrain/water/room.hpp"

namespace knoll::terrain {
namespace {

// These were tuned by eye, against maps of real rivers.
constexpr float wander = 0.22F;      // the greatest bend, as a share of the reach's length
constexpr double swerve = 0.12;      // the most that chance adds to the heading at a new joint
constexpr float dam_chance = 0.02F;  // of a lake on a reach at each level, with `lakes` at 1

/// A reach on its way to becoming pieces.
struct Cutting {
  const Reach* reach;
  int pieces;
  Room room;
  std::array<double, 2> bends_m;  ///< to choose between
  std::size_t first_point;        ///< its two ends, then the joints of each bend
};

class Bender {
 public:
  Bender(const Lattice& lattice, const Landform& landform)
      : lattice_(lattice), landform_(landform), cell_m_(static_cast<float>(lattice.cell_m())) {}

  int pieces_of(const Reach& reach) const {
    return reach.length_m < 1.15F * cell_m_ ? 1 : reach.length_m < 2.3F * cell_m_ ? 2 : 3;
  }

  bool is_settled(const Reach& reach) const {
    return reach.has_wide_channel || is_wide(reach, landform_, cell_m_);
  }

  /// A steep stream keeps close to its line, and a gentle one is free to wander.
  static float freedom(const Reach& reach) {
    const float fall = std::max(reach.head.floor - reach.foot.floor, 0.0F) / reach.length_m;
    return 0.4F + 0.6F / (1 + 20 * fall);
  }

  /// A river wanders at every scale down to its width. On a wide floor it also swings from side to
  /// side, when the reach is about one meander long.
  std::array<double, 2> bends_of(const Reach& reach) const {
    if (is_settled(reach)) return {0, 0};
    const std::uint64_t hash = math::mix(reach.id, 3);
    const float widths = reach.length_m / (2 * landform_.half_width_m(reach.head.flow));
    const float plain_m = std::min(reach.head.plain_m, reach.foot.plain_m);
    const float looseness = saturate(plain_m / reach.length_m * 3 - 0.3F) * landform_.meander;
    if (widths > 6 && widths < 16 && looseness > 0 && reach.lake < reach.head.level) {
      const double swing_m = reach.length_m * looseness * (0.25F + 0.35F * chance(hash, 0));
      return {reach.is_left_handed ? swing_m : -swing_m, reach.is_left_handed ? swing_m : -swing_m};
    }
    const float wander_m = wander * reach.length_m * saturate(widths / 8 - 0.4F) * freedom(reach);
    return {wander_m * swing(hash, 1), wander_m * swing(hash, 2)};
  }

  /// How far to the side the course lies `t` of the way along, and its heading there.
  std::array<double, 2> course_at(const Cutting& cutting, double bend_m, double t) const {
    const Reach& reach = *cutting.reach;
    const double most = is_settled(reach) ? sharpest_heading : 2;
    const double a = std::clamp<double>(reach.head.heading, -most, most);
    const double b = std::clamp<double>(reach.foot.heading, -most, most);
    const double hump = t * (1 - t);
    const double offset_m =
        reach.length_m * hump * (a * (1 - t) - b * t) + bend_m * 16 * hump * hump;
    const double heading = a * (1 - t) * (1 - 3 * t) + b * t * (3 * t - 2) +
                           bend_m * 32 * hump * (1 - 2 * t) / reach.length_m;
    const double taper = 2 * std::min(t, 1 - t);
    return {std::clamp(offset_m, -cutting.room[0] * taper, cutting.room[1] * taper), heading};
  }

  /// The kite that would leave the course free.
  double wanted_room_m(const Cutting& cutting) const {
    double wanted_m = 0;
    for (const double bend_m : cutting.bends_m) {
      for (int k = 1; k < cutting.pieces; ++k) {
        const double offset_m =
            course_at(cutting, bend_m, static_cast<double>(k) / cutting.pieces)[0];
        wanted_m = std::max(wanted_m, std::abs(offset_m) * cutting.pieces / 2);
      }
    }
    return wanted_m;
  }

  void add_points(const Cutting& cutting, std::vector<Vec>& points) const {
    const Reach& reach = *cutting.reach;
    points.insert(points.end(), {reach.from, reach.to});
    for (const double bend_m : cutting.bends_m) {
      for (int k = 1; k < cutting.pieces; ++k) {
        const double t = static_cast<double>(k) / cutting.pieces;
        points.push_back(lattice_.settled(reach.from + (reach.to - reach.from) * t +
                                          reach.side * course_at(cutting, bend_m, t)[0]));
      }
    }
  }

  /// `points` and `ground` start at the cutting's first point.
  void add_pieces(const Cutting& cutting, const Vec* points, const float* ground,
                  std::vector<Reach>& out) const {
    const Reach& reach = *cutting.reach;
    const int joints = cutting.pieces - 1;
    const int choice = lower_bend(reach, ground + 2, joints);
    const bool dams = dams_itself(cutting);
    Reach piece = reach;
    ++piece.generations;
    piece.has_wide_channel = is_settled(reach);
    piece.head = refined(reach.head, ground[0]);
    Vec start = reach.from;
    Vec way = reach.along + reach.side * reach.head.heading;
    for (int k = 0; k <= joints; ++k) {
      const int point = k == joints ? 1 : 2 + choice * joints + k;
      const float t = static_cast<float>(k + 1) / static_cast<float>(cutting.pieces);
      piece.id = math::mix(reach.id, k);
      piece.run(start, points[point], lattice_);
      piece.head.heading = piece.heading_of(way);
      const bool is_lake = dams && k == 0;
      piece.foot =
          refined(k == joints ? reach.foot : joint_at(reach, piece, t, ground[point], is_lake),
                  ground[point]);
      way = reach.along + reach.side * heading_at(cutting, choice, t, piece.id);
      piece.foot.heading = piece.heading_of(way);
      piece.lake = is_lake ? reach.head.level : reach.lake;
      piece.will_deepen = is_lake || (reach.will_deepen && joints == 0);
      piece.flat_m = std::max(reach.flat_m - (1 - t) * reach.length_m, 0.0F);
      piece.age = k == 0 ? reach.age + 1 : 0;
      piece.is_first = reach.is_first && k == 0 && reach.age == 0;
      piece.is_last = reach.is_last && k == joints;
      out.push_back(piece);
      start = piece.to;
      piece.head = piece.foot;
    }
  }

 private:
  /// A river takes the lower way, unless that leads it into the sea too soon.
  int lower_bend(const Reach& reach, const float* ground, int joints) const {
    const float sea_level = landform_.sea_level;
    std::array<float, 2> heights = {0, 0};
    for (int k = 0; k < 2 * joints; ++k) {
      const bool is_too_soon = reach.foot.level > sea_level && ground[k] < sea_level;
      heights[k / joints] += is_too_soon ? 1e6F - ground[k] : ground[k];
    }
    return heights[1] < heights[0] ? 1 : 0;
  }

  /// Whether the first piece becomes a lake, as if a moraine or a landslide had dammed it.
  bool dams_itself(const Cutting& cutting) const {
    const Reach& reach = *cutting.reach;
    const float fall = (reach.head.level - reach.foot.level) / reach.length_m;
    return cutting.pieces > 1 && landform_.is_wet(reach.head.flow / 4) && !is_settled(reach) &&
           reach.foot.level > std::max(reach.lake, landform_.sea_level) && fall < 0.08F &&
           chance(math::mix(reach.id, 4), 0) < dam_chance * landform_.lakes;
  }

  double heading_at(const Cutting& cutting, int choice, float t, std::uint64_t id) const {
    const Reach& reach = *cutting.reach;
    const double heading = course_at(cutting, cutting.bends_m[choice], t)[1];
    if (t == 1 || is_settled(reach)) return heading;
    const bool meanders = cutting.bends_m[0] == cutting.bends_m[1];
    return heading * 1.3F + (meanders ? 0 : swerve * freedom(reach) * swing(id, 0));
  }

  /// The valley `t` of the way along `reach`, where `piece` is to end.
  ReachEnd joint_at(const Reach& reach, const Reach& piece, float t, float ground,
                    bool is_lake) const {
    ReachEnd joint = between(reach.head, reach.foot, t);
    if (is_settled(reach)) return joint;
    joint.rock += 0.8F * landform_.rock_step(cell_m_) * swing(piece.id, 1);
    const float least_m = 1.5F * landform_.half_width_m(joint.flow);
    joint.plain_m = std::max(joint.plain_m * gentle_exp(0.5F * swing(piece.id, 2)), least_m);

    const float sloping = std::max(1 - reach.flat_m / reach.length_m, 0.3F);
    // Where the ground dips the river falls early, or it would run on an embankment.
    const float dip_m = std::max(
        std::min(joint.ground, joint.floor + 0.7F * (joint.ground - joint.floor)) - ground, 0.0F);
    const float early =
        std::min(dip_m / (std::abs(reach.head.level - reach.foot.level) + 1e-3F), 0.85F * (1 - t));
    const float fallen = saturate(
        std::max(t / sloping * (1 + 0.25F * swing(piece.id, 3)), early > 0 ? t + early : 0));
    const bool is_at_sea = reach.foot.level <= landform_.sea_level && ground < landform_.sea_level;
    const ReachEnd lower = between(reach.head, reach.foot, is_lake ? 0 : is_at_sea ? 1 : fallen);
    // Under a lake the floor may go up and down.
    const bool is_capped = reach.head.level > reach.lake && lower.level > piece.head.level;
    const ReachEnd& heights = is_capped ? piece.head : lower;
    joint.level = heights.level;
    joint.floor = heights.floor;
    joint.gorge *= gentle_exp(0.12F * swing(piece.id, 0));
    joint.outfall = heights.outfall;
    if (reach.will_deepen) {
      const float depth_m = (joint.floor - joint.level) + 1 + 0.2F * joint.slope * reach.length_m;
      joint.level -= depth_m;
      joint.floor -= depth_m;
    }
    return joint;
  }

  /// An end of a reach as the finer level has it.
  ReachEnd refined(ReachEnd end, float ground) const {
    end.ground = ground;
    end.lift = landform_.lift_for(end);
    // A large river, or one on a plateau, cuts down faster than its valley widens.
    const float cells = Landform::cells_drained(end.flow, cell_m_);
    const float vigour =
        0.88F + 0.62F * cells / (cells + 4) * saturate(100 * landform_.finest_m / cell_m_) +
        2.1F * end.plateau;
    end.slope = landform_.steepened(end.slope, end.rock, cell_m_, vigour);
    // Walls that are wider than a cell are plain hillsides, which the finer levels can cut into.
    if (!landform_.has_gorges(cell_m_)) {
      end.slope += 1.6F * std::exchange(end.gorge, 0) / landform_.gorge_width_m();
    }
    end.slope = landform_.eased_at_coast(end, cell_m_);
    end.incision += (1 - end.incision) * landform_.incision(end.slope, end.rock, cell_m_) * 0.47F;
    return end;
  }

  const Lattice& lattice_;
  const Landform& landform_;
  float cell_m_;
};

}  // namespace

std::vector<Reach> bend_reaches(ReachList coarser, const Window& window, const Lattice& lattice,
                                const Landform& landform, const Bedrock& bedrock) {
  const double cell_m = lattice.cell_m();
  const Crowd crowd(coarser, window, 2 * longest_reach * cell_m, greatest_bend * cell_m);
  const Bender bender(lattice, landform);
  std::vector<Cutting> cuttings;
  std::vector<Vec> points;
  for (const Reach* reach : coarser) {
    const double reach_m = reach->length_m / 2 + greatest_bend * cell_m;
    if (reach->is_knoll || !window.holds(reach->middle(), reach_m)) continue;
    Cutting cutting{reach, bender.pieces_of(*reach), {1e9F, 1e9F}, {}, points.size()};
    if (cutting.pieces > 1) {
      cutting.bends_m = bender.bends_of(*reach);
      // Equal bends are a meander or a settled channel, which a drawn river keeps like any other.
      if (reach->is_drawn && cutting.bends_m[0] != cutting.bends_m[1]) {
        cutting.bends_m.fill(bedrock.drawn_rivers()->offset_of(*reach) -
                             bender.course_at(cutting, 0, 0.5)[0]);
      }
      cutting.room = crowd.room_for(*reach, bender.wanted_room_m(cutting));
    }
    bender.add_points(cutting, points);
    cuttings.push_back(cutting);
  }
  const std::vector<float> ground = bedrock.heights(points, cell_m);
  std::vector<Reach> pieces;
  pieces.reserve(5 * cuttings.size());  // with room for the tributaries that will follow
  for (const Cutting& cutting : cuttings) {
    bender.add_pieces(cutting, &points[cutting.first_point], &ground[cutting.first_point], pieces);
  }
  return pieces;
}

void fit_channels(std::vector<Reach>& pieces, const Window& window, double cell_m,
                  const Landform& landform) {
  std::vector<const Reach*> rivers;
  for (const Reach& piece : pieces) {
    if (landform.is_wet(piece.foot.flow)) rivers.push_back(&piece);
  }
  const Crowd crowd(rivers, window, longest_reach * cell_m, greatest_bend * cell_m);
  for (Reach& piece : pieces) {
    if (!landform.is_wet(piece.foot.flow) || !window.holds(piece.from)) continue;
    piece.room = crowd.room_for(piece, piece.length_m / 2);
  }
}

}  // namespace knoll::terrain
