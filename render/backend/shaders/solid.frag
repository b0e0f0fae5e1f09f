uniform sampler2DArray textures;
in vec3 texel;
in vec3 tint;
in vec3 haze;
out vec4 colour;

void main() {
    colour = vec4(texture(textures, texel).rgb * (tint - lost_to_shadow()) + haze, 1);
}
