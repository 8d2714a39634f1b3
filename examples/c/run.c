/* Runs a compute shader on the CPU: cc run.c $(pkg-config --cflags --libs hlslc) */

#include <hlslc.h>
#include <stdio.h>
#include <string.h>

static const char SOURCE[] =
    "RWStructuredBuffer<float> Values;\n"
    "Texture1D<float> Ramp;\n"
    "SamplerState Linear;\n"
    "RaytracingAccelerationStructure Scene;\n"
    "[numthreads(2, 1, 1)] void main(uint i : SV_DispatchThreadID) {\n"
    "    RayDesc ray = { float3(0.1, 0.1, i), 0, float3(0, 0, 1), 100 };\n"
    "    RayQuery<RAY_FLAG_NONE> query;\n"
    "    query.TraceRayInline(Scene, 0, 0xff, ray);\n"
    "    query.Proceed();\n"
    "    Values[i] = query.CommittedRayT() + Ramp.SampleLevel(Linear, 0.5, 0);\n"
    "}\n";

static hlslc_scene *one_triangle(void) {
    static const float corners[] = {0, 0, 5, 1, 0, 5, 0, 1, 5};
    hlslc_geometry geometry = {.corners = corners, .count = 1, .opaque = true};
    hlslc_model *model = hlslc_model_create(&geometry, 1);
    hlslc_instance instance = {
        .model = model, .transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}, .mask = 0xff};
    hlslc_scene *scene = hlslc_scene_create(&instance, 1);
    hlslc_model_destroy(model);
    return scene;
}

int main(void) {
    hlslc_request request = {.struct_size = sizeof request, .path = "depth.hlsl", .source = SOURCE,
                             .source_size = strlen(SOURCE), .profile = "cs_6_5"};
    hlslc_kernel *kernel;
    hlslc_result *result = hlslc_kernel_compile(&request, 0, true, &kernel);
    fputs(hlslc_result_messages(result), stderr);
    hlslc_result_destroy(result);
    if (!kernel)
        return 1;

    float values[2] = {0};
    uint8_t ramp[] = {0, 255};
    hlslc_sampler linear = {.minify = HLSLC_LINEAR, .magnify = HLSLC_LINEAR};
    hlslc_scene *scene = one_triangle();
    hlslc_binding bindings[] = {
        {.name = "Values", .data = values, .size = sizeof values, .writable = true},
        {.name = "Ramp", .data = ramp, .size = sizeof ramp, .extent = {2, 1, 1}, .channels = 1,
         .channel = HLSLC_UNORM8},
        {.name = "Linear", .sampler = &linear},
        {.name = "Scene", .scene = scene},
    };
    /* The second dispatch has more threads than there are values, and the check says so. */
    for (uint32_t groups = 1; groups <= 2; groups++) {
        hlslc_dispatch dispatch = {.struct_size = sizeof dispatch, .groups = {groups, 1, 1},
                                   .bindings = bindings, .binding_count = 4};
        result = hlslc_kernel_dispatch(kernel, &dispatch);
        if (hlslc_result_succeeded(result))
            printf("the values are %g and %g\n", values[0], values[1]);
        fputs(hlslc_result_messages(result), stdout);
        hlslc_result_destroy(result);
    }
    hlslc_scene_destroy(scene);
    hlslc_kernel_destroy(kernel);
    return 0;
}
