#include "terrain/masks/mask_list.hpp"

#include <algorithm>
#include <cmath>

#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/mix.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

constexpr std::size_t most_masks = 16;

const std::vector<std::string>& combine_names() {
  static const std::vector<std::string> names = {"multiply", "add", "subtract", "min", "max"};
  return names;
}

std::vector<Param> ramp_keys(const std::string& type) {
  // For sliders: the span that this measure usually has.
  std::array<double, 2> usual = {-1, 1};
  if (type == "height") usual = {-2000, 5000};
  if (type == "slope") usual = {0, 90};
  if (type == "aspect") usual = {0, 360};
  if (type == "place") usual = {-2000, 2000};
  if (type == "latitude") usual = {-90, 90};
  return {
      number("min", -1e9, 1e9, "The mask is 1 from here up, if given.").usually(usual[0], usual[1]),
      number("max", -1e9, 1e9, "The mask is 1 up to here, if given.").usually(usual[0], usual[1]),
      number("falloff", 0, 1e9, "How far outside `min`..`max` it reaches 0, along an S-curve.")
          .otherwise("0")
          .usually(0, (usual[1] - usual[0]) / 2),
      flag("invert", "Use 1 minus the mask."),
      number("strength", 0, 1, "Multiplies the mask, after `invert`.").otherwise("1"),
      choice("combine", combine_names(),
             "Joins it to the masks before it, within 0..1. The first has none to join.")
          .otherwise("multiply")};
}

/// Where a mask starts if it has no `min`.
float usual_min(const std::string& type) {
  if (type == "aspect") return 0;
  return type == "material" ? 0.5F : -2e9F;
}

bool has_no_span(const Value& mask) { return !mask["min"].present && !mask["max"].present; }

/// Where a mask ends if it has no `max`.
float usual_max(const Value& mask) {
  if (mask.text == "aspect") return 360;
  return mask.text == "place" && has_no_span(mask) ? 0 : 2e9F;
}

/// The mask's type and that type's own settings, which decide its measure.
std::string measure_key(const Value& mask) {
  std::string key = mask.text;
  // These two measure only as much as their span needs.
  if (mask.text == "place" || mask.text == "raster") return complete_json(mask);
  for (const Param& own : type_of(mask, mask_types()).keys)
    key += ' ' + complete_json(mask[own.name]);
  return key;
}

Effort copying(const Traits& measure) {
  Effort effort;
  effort.replace(measure.cost, Pace{0.05});
  effort.replaced_resamples = measure.resamples;
  return effort;
}

/// 1 from `low` to `high`, falling in a straight line to 0 on either side.
float nearness(float x, float low, float high, float steepness) {
  return saturate(1 - greater(low - x, x - high) * steepness);
}

float steepness_of(float falloff) { return 1 / greater(falloff, 1e-20F); }

Param describe_masks() {
  std::vector<Param> types;
  for (const SourceType& type : mask_types()) {
    types.push_back(object(type.name, joined(type.keys, ramp_keys(type.name)), type.help)
                        .checked_by(type.name == "aspect" ? nullptr : check_min_max));
  }
  const Param mask = variant("mask", std::move(types),
                             "Measures something and turns it into a weight from 0 to 1.")
                         .shared_as("mask");
  return list("mask", mask, 0, most_masks, "Where it applies. With none, everywhere.");
}

}  // namespace

Param mask_list() {
  static const Param masks = describe_masks();
  return masks;
}

std::size_t SharedMeasures::slot_for(const std::string& key) {
  const auto slot = static_cast<std::size_t>(std::ranges::find(keys_, key) - keys_.begin());
  if (slot == keys_.size()) keys_.push_back(key);
  return slot;
}

SharedMeasures::Slot* SharedMeasures::empty_slots(Scratch& scratch, std::size_t count) const {
  Slot* slots = scratch.array<Slot>(keys_.size());
  for (std::size_t k = 0; k < keys_.size(); ++k) slots[k] = {scratch.field(count, 0), false, {}};
  return slots;
}

MaskList::MaskList(const Value& list, const Context& context, SharedMeasures* shared) {
  for (const Value& settings : list.items) {
    const bool is_bearing = settings.text == "aspect";
    const auto limit = [&](const char* key, float unlimited) {
      return settings[key].present ? settings[key].real() : unlimited;
    };
    const auto combine = std::ranges::find(combine_names(), settings["combine"].text);
    Mask mask{type_of(settings, mask_types()).compile(settings, context),
              limit("min", usual_min(settings.text)),
              limit("max", usual_max(settings)),
              settings["falloff"].real(),
              settings["strength"].real(),
              settings["invert"].flag(),
              is_bearing,
              static_cast<Combine>(combine - combine_names().begin())};
    mask.is_own_weight = settings.text == "raster" && has_no_span(settings);
    if (shared != nullptr) {
      const std::size_t known = shared->size();
      mask.slot = shared->slot_for(measure_key(settings));
      // A measure that an earlier material makes is only copied.
      if (mask.slot < known) mask.measure.traits.effort = copying(mask.measure.traits);
    }
    if (is_bearing) {
      // The measure becomes the angle from the middle of the span.
      const float width = mask.max - mask.min;
      const float half = (width >= 0 ? width : width - 360 * std::floor(width / 360)) / 2;
      mask.middle = mask.min + half;
      mask.min = -half;
      mask.max = half;
    }
    traits_.include(mask.measure.traits);
    traits_.include(
        {.cost = 0.4, .is_smooth = mask.falloff > 0 && mask.combine == Combine::multiply});
    masks_.push_back(std::move(mask));
  }
  // A mask's noise makes no heights.
  traits_.widest_m = traits_.amplitude_m = 0;
}

std::optional<float> MaskList::Mask::level_weight(float least, float most) const {
  if (is_bearing || is_own_weight) return std::nullopt;
  const float base = inverts ? strength : 0;
  if (min <= least && most <= max) return base + (inverts ? -strength : strength);
  const auto is_beyond = [&](float x) { return nearness(x, min, max, steepness_of(falloff)) == 0; };
  if ((most < min && is_beyond(most)) || (least > max && is_beyond(least))) return base;
  return std::nullopt;
}

void MaskList::Mask::ramp(const float* values, const Field& out) const {
  if (is_bearing) {
    each_point(out.count, [=, from = middle](std::size_t i) {
      const float bearing = values[i];
      const float turn = bearing - from;
      const float nearest = between(turn - 360 * std::floor(turn / 360 + 0.5F), -180, 180);
      out.value[i] = bearing == no_bearing ? no_bearing : nearest;
    });
    values = out.value;
  }
  const float steepness = steepness_of(falloff);
  const float base = inverts ? strength : 0;
  const float span = inverts ? -strength : strength;
  if (is_own_weight) {
    for (int axis = 0; axis < out.axes; ++axis) {
      each_point(out.count, [=, gradient = out.gradient[axis]](std::size_t i) {
        gradient[i] *= saturate(values[i]) == values[i] ? span : 0;
      });
    }
    return each_point(out.count,
                      [=](std::size_t i) { out.value[i] = base + span * saturate(values[i]); });
  }
  if (out.axes == 0) {
    return each_point(out.count, [=, low = min, high = max](std::size_t i) {
      out.value[i] = base + span * smoothstep(nearness(values[i], low, high, steepness));
    });
  }
  Scratch scratch;
  float* rate = scratch.array(out.count);
  each_point(out.count, [=, low = min, high = max](std::size_t i) {
    const float x = values[i];
    const float near = nearness(x, low, high, steepness);
    rate[i] = span * smoothstep_slope(near) * (x < low ? steepness : -steepness);
    out.value[i] = base + span * smoothstep(near);
  });
  scale_gradient(out, rate);
}

std::optional<float> MaskList::Mask::weigh(const Ground& ground, const Field& out,
                                           SharedMeasures::Slot* slots) const {
  SharedMeasures::Slot own{out, false, {}};
  SharedMeasures::Slot& measured = slots != nullptr ? slots[slot] : own;
  if (!std::exchange(measured.is_filled, true)) {
    measure.run(ground, measured.field);
    measured.extent = extent(measured.field.value, out.count);
  }
  const std::optional<float> level = level_weight(measured.extent.first, measured.extent.second);
  if (!level) ramp(measured.field.value, out);
  return level;
}

void MaskList::join(Combine combine, const Field& out, const Field& next) {
  if (combine == Combine::multiply) return multiply(out, next);
  if (combine == Combine::min) return mix(Mix::min, out, next, {}, 1);
  if (combine == Combine::max) return mix(Mix::max, out, next, {}, 1);
  add_scaled(out, next, combine == Combine::add ? 1 : -1);
  for (int axis = 0; axis < out.axes; ++axis) {
    each_point(out.count, [=, gradient = out.gradient[axis]](std::size_t i) {
      gradient[i] *= out.value[i] > 1 ? 0.0F : 1.0F;
    });
  }
  each_point(out.count, [=](std::size_t i) { out.value[i] = saturate(out.value[i]); });
}

bool MaskList::weigh(const Ground& ground, const Field& out) const {
  const Weighed weighed = weigh_unless_level(ground, out);
  if (weighed.is_level) fill(out, weighed.least);
  return weighed.least != 0 || weighed.most != 0;
}

MaskList::Weighed MaskList::weigh_unless_level(const Ground& ground, const Field& out,
                                               SharedMeasures::Slot* slots) const {
  std::optional<float> level = 1;  // while it is set, it stands for `out`
  std::pair<float, float> range = {1, 1};
  for (const Mask& mask : masks_) {
    const Combine combine = &mask == &masks_.front() ? Combine::multiply : mask.combine;
    if (level == 0 && combine != Combine::add && combine != Combine::max) continue;
    Scratch scratch;
    const bool replaces = level == 1 && combine == Combine::multiply;
    const Field next = replaces ? out : scratch.field_like(out);
    const std::optional<float> own = mask.weigh(ground, next, slots);
    if (own && combine == Combine::multiply && (level || own == 0)) {
      level = level.value_or(0) * *own;
      continue;
    }
    if (own == 1 && combine == Combine::multiply && out.axes == 0) continue;
    if (!replaces) {
      if (level) fill(out, *level);
      if (own) fill(next, *own);
      join(combine, out, next);
    }
    range = extent(out.value, out.count);
    level = range == std::pair(0.0F, 0.0F) ? std::optional(0.0F) : std::nullopt;
    // A weight of 0 has no gradient, so that skipping a block of them changes no bit.
    for (int axis = 0; axis < out.axes && range.first <= 0; ++axis) {
      each_point(out.count, [=, gradient = out.gradient[axis]](std::size_t i) {
        gradient[i] *= out.value[i] > 0 ? 1.0F : 0.0F;
      });
    }
  }
  return level ? Weighed{*level, *level, true} : Weighed{range.first, range.second, false};
}

}  // namespace knoll::terrain
