// A vertex shader says how much of its light is direct, and the fragment shader takes that away where it is shaded.
// Without SHADOWS both do nothing, and cost nothing.

#ifndef SHADOWS
void receive_shadow(vec3 point, vec3 normal, vec3 light) {}
vec3 lost_to_shadow() { return vec3(0); }

#elif defined(VERTEX)
uniform mat4 trans_model_to_clip_of_light;
uniform float shadow_texel;  // in blocks
out vec3 sunlight;
out vec3 on_map;

void receive_shadow(vec3 point, vec3 normal, vec3 light) {
    // Stepping off the surface keeps it from shading itself.
    vec3 clear = point + (normal * 2.5 + key.xyz) * shadow_texel;
    on_map = (trans_model_to_clip_of_light * vec4(clear, 1)).xyz * 0.5 + 0.5;
    sunlight = light;
}

#else
uniform sampler2DShadow shadow_map;
in vec3 sunlight;
in vec3 on_map;

vec3 lost_to_shadow() {
    float lit = 0.0, texel = 1.0 / float(textureSize(shadow_map, 0).x);
    for (int x = -1; x <= 1; x++)
        for (int y = -1; y <= 1; y++) lit += texture(shadow_map, on_map + vec3(x, y, 0) * texel) / 9.0;
    vec2 off_middle = abs(on_map.xy - 0.5);
    return sunlight * (1.0 - lit) * (1.0 - smoothstep(0.42, 0.5, max(off_middle.x, off_middle.y)));
}
#endif
