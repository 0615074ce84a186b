#include "terrain/masks/materials.hpp"

#include <algorithm>

#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/stack.hpp"

namespace knoll::terrain {
namespace {

/// How much of what lies under it a material hides.
float cover_of(float weight, float contrast) { return saturate((weight - 0.5F) * contrast + 0.5F); }

}  // namespace

params::Param material_list() {
  using namespace params;
  const Param material =
      object("material",
             {text("name", 64, "What `/height` and `/bricks` call it.").required(),
              color("color", "In pictures and meshes.").otherwise("#808080"), mask_list(),
              number("softness", 0, 1,
                     "1 blends its colour in by the mask's weight; less sharpens the border, "
                     "which is where the weight is 0.5.")
                  .otherwise("1")},
             "A place has the last material whose masks weigh 0.5 or more there.")
          .shared_as("material");
  return list("materials", material, 0, 64, "Later ones paint over earlier ones.");
}

Painter::Painter(const params::Value& list, const Context& context) {
  for (const params::Value& material : list.items) {
    materials_.push_back({material["name"].text, material["color"].color()});
    coats_.push_back({MaskList(material["mask"], context, &measures_),
                      1 / greater(material["softness"].real(), 1e-6F)});
    traits_.include(coats_.back().masks.traits());
    traits_.cost += 0.4;
  }
  if (std::ranges::none_of(coats_, [](const Coat& coat) { return coat.masks.empty(); })) {
    materials_.push_back({"ground", {0x8c, 0x9a, 0x6b}});
  }
}

template <class Lay>
void Painter::each_coat(const Ground& ground, const Lay& lay) const {
  Scratch scratch;
  SharedMeasures::Slot* slots = measures_.empty_slots(scratch, ground.block().count());
  struct Showing {
    std::size_t index;
    Field weight;
  };
  auto* showing = scratch.array<Showing>(coats_.size());
  std::size_t count = 0;
  // From the top down, so that whatever lies under a coat that hides it is never measured.
  Field weight = scratch.field(ground.block().count(), 0);
  for (std::size_t k = coats_.size(); k-- > 0;) {
    ground.below().visit.call().check();
    const auto [least, most, is_level] = coats_[k].masks.weigh_unless_level(ground, weight, slots);
    if (cover_of(most, coats_[k].contrast) == 0) continue;
    if (is_level) fill(weight, least);
    showing[count++] = {k, weight};
    if (cover_of(least, coats_[k].contrast) == 1) break;
    weight = scratch.field_like(weight);
  }
  while (count-- > 0) lay(showing[count].index, showing[count].weight);
}

void Painter::share(const Ground& ground, const std::vector<bool>& chosen, const Field& out) const {
  fill(out, chosen.back() ? 1 : 0);
  each_coat(ground, [&](std::size_t k, const Field& weight) {
    each_point(out.count,
               [=, own = chosen[k] ? 1.0F : 0.0F, contrast = coats_[k].contrast](std::size_t i) {
                 const float cover = cover_of(weight.value[i], contrast);
                 out.value[i] = (1 - cover) * out.value[i] + cover * own;
               });
  });
}

const std::uint8_t* Painter::weights(Scratch& scratch, const Ground& ground) const {
  const std::size_t count = ground.block().count();
  const std::size_t kinds = materials_.size();
  auto* bytes = scratch.array<std::uint8_t>(count * kinds);
  float* covers = scratch.array(count * kinds);
  std::fill_n(covers, count * kinds, 0);
  each_coat(ground, [&](std::size_t k, const Field& weight) {
    each_point(count, [=, cover = covers + k * count, contrast = coats_[k].contrast](
                          std::size_t i) { cover[i] = cover_of(weight.value[i], contrast); });
  });
  // From the top coat down, it is what still shows that is rounded, so errors never add up.
  for (std::size_t i = 0; i < count; ++i) {
    float showing = 255;
    int left = 255;
    for (std::size_t k = kinds; k-- > 0;) {
      showing *= 1 - covers[k * count + i];
      const int taken = left - (static_cast<int>(2 * showing) + 1) / 2;
      bytes[i * kinds + k] = static_cast<std::uint8_t>(taken);
      left -= taken;
    }
    bytes[i * kinds + kinds - 1] += left;
  }
  return bytes;
}

Painter::Paint Painter::paint(Scratch& scratch, const Ground& ground) const {
  const std::size_t count = ground.block().count();
  const auto filled = [&](float value) {
    const Field field = scratch.field(count, 0);
    fill(field, value);
    return field.value;
  };
  const params::Color bare = materials_.back().color;
  const Paint paint{filled(static_cast<float>(materials_.size() - 1)),
                    {filled(bare[0]), filled(bare[1]), filled(bare[2])}};
  each_coat(ground, [&](std::size_t k, const Field& weight) {
    const params::Color bytes = materials_[k].color;
    const std::array<float, 3> color = {static_cast<float>(bytes[0]), static_cast<float>(bytes[1]),
                                        static_cast<float>(bytes[2])};
    each_point(count, [=, index = static_cast<float>(k),
                       contrast = coats_[k].contrast](std::size_t i) {
      const float under = paint.index[i];
      paint.index[i] = weight.value[i] >= 0.5F ? index : under;
      const float cover = cover_of(weight.value[i], contrast);
      for (int channel = 0; channel < 3; ++channel) {
        paint.color[channel][i] = (1 - cover) * paint.color[channel][i] + cover * color[channel];
      }
    });
  });
  return paint;
}

}  // namespace knoll::terrain
