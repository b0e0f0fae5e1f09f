uniform sampler2DArray textures;
in vec3 texel;
in vec3 tint;
in vec3 haze;
out vec4 colour;

void main() {
    vec4 image = texture(textures, texel);
    if (image.a < 0.4) discard;
    colour = vec4(image.rgb * (tint - lost_to_shadow()) + haze, 1);
}
