uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
in vec3 uv;
in vec4 shade;  // sky light, block light and openness, out of 255; then the finish
out vec3 texel;
out vec3 tint;
out vec3 haze;

const vec3 NORMALS[6] = vec3[](vec3(0, 0, -1), vec3(1, 0, 0), vec3(0, 0, 1), vec3(-1, 0, 0), vec3(0, -1, 0), vec3(0, 1, 0));
const int GLOWING = 6, MOLTEN = 7;

void main() {
    int finish = int(shade.w);
    vec3 level = shade.xyz / 255.0;
    vec3 normal = NORMALS[min(finish, 5)];
    // Broad, faint patches keep a meadow from looking tiled.
    vec2 wave = abs(fract(p3d_Vertex.xz * vec2(0.037, 0.029) + p3d_Vertex.zx * vec2(0.017, -0.023)) - 0.5) * 4.0 - 1.0;
    vec3 share = (0.36 + 0.64 * level.z) * (1.0 + wave.x * wave.y * vec3(0.11, 0.055, 0.0));
    vec4 fog = fog_at(p3d_Vertex.xyz);
    texel = uv - vec3(0, finish == MOLTEN ? fract(clock.x / 200.0) : 0.0, 0);
    vec3 light = light_on(normal, level.x, level.y) * share;
    vec3 in_sun = exposed(light), in_shade = exposed(light - sun_on(normal, level.x, level.y) * share);
    tint = (finish >= GLOWING ? vec3(1.08) : in_sun) * (1.0 - fog.a);
    haze = fog.rgb * fog.a;
    receive_shadow(p3d_Vertex.xyz, normal, (in_sun - in_shade) * (1.0 - fog.a) * float(finish < GLOWING));
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
}
