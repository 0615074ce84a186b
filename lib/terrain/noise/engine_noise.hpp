// Ken Perlin's improved noise (2002), exactly as three engines compute it. Inputs must be finite.
#pragma once

namespace knoll::terrain {

/// Perlin's reference, in double.
double improved_noise(double x, double y, double z);

/// Roblox's math.noise: inputs and every step in float32.
float roblox_noise(double x, double y, double z);

/// The same after reducing each input modulo 256 in double, as Luau does under its precision flag.
float roblox_wrapped_noise(double x, double y, double z);

/// Unity's Mathf.PerlinNoise: mirrored about both axes, and a little beyond 0..1.
float unity_noise(double x, double y);

}  // namespace knoll::terrain
