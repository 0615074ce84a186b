#include <cstdio>
#include <knoll/knoll.hpp>

int main() {
  const auto world = knoll::World::bundled("hills", "42");
  const std::vector<float> heights = world.chunk(-1, 2, 64, 10.0);
  std::fwrite(heights.data(), sizeof(float), heights.size(), stdout);
  return world.height(-640, 1280) == heights.front() ? 0 : 1;
}
