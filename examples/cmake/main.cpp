// Fills a constant buffer through the struct that its shader was compiled with.

#include <cstdio>
#include <hlslc.h>

#include "shaders/mesh.hpp"

int main() {
    mesh::Camera camera{};
    camera.position = {0, 2, -5};
    std::printf("hlslc %s: the camera takes %zu bytes, and its position is at %zu\n",
                hlslc_version(), sizeof camera, offsetof(mesh::Camera, position));
}
