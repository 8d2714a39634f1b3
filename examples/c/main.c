// Compiles a shader whose header lives in memory, and then one with a mistake.
//
//     cc main.c $(pkg-config --cflags --libs hlslc)

#include <hlslc.h>
#include <stdio.h>
#include <string.h>

static bool read_file(void *color, const char *path, hlslc_bytes *contents) {
    *contents = (hlslc_bytes){color, strlen(color)};
    return strcmp(path, "color.hlsli") == 0;
}

static bool compile(const hlslc_compiler *compiler, char *color) {
    const char *source = "#include \"color.hlsli\"\n"
                         "float4 main() : SV_Target { return color * GAIN; }";
    const char *arguments[] = {"-spirv", "-DGAIN=2"};
    hlslc_request request = {
        .struct_size = sizeof request,
        .path = "flat.hlsl",
        .source = source,
        .source_size = strlen(source),
        .profile = "ps_6_0",
        .arguments = arguments,
        .argument_count = 2,
        .read_file = read_file,
        .context = color,
    };
    hlslc_result *result = hlslc_compile(compiler, &request);

    const hlslc_diagnostic *found;
    for (size_t i = 0; (found = hlslc_result_diagnostic(result, i)); i++)
        printf("line %u of %s: %s\n", found->line, found->path ? found->path : "the options",
               found->message);
    bool succeeded = hlslc_result_succeeded(result);
    if (succeeded) {
        uint32_t magic;
        memcpy(&magic, hlslc_result_object(result).data, sizeof magic);
        printf("read %s, and made SPIR-V that starts with %#x\n%s",
               hlslc_result_included_file(result, 0), magic, hlslc_result_reflection(result));
    }
    hlslc_result_destroy(result);
    return succeeded;
}

int main(void) {
    hlslc_compiler *compiler = hlslc_compiler_create();
    bool as_expected = compile(compiler, "float4 color;") && !compile(compiler, "float4 colour;");
    hlslc_compiler_destroy(compiler);
    return as_expected ? 0 : 1;
}
