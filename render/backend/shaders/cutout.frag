uniform sampler2DArray pictures;
in vec3 texel;
in vec3 tint;
in vec3 haze;
out vec4 colour;

void main() {
    vec4 picture = texture(pictures, texel);
    if (picture.a < 0.4) discard;
    colour = vec4(picture.rgb * (tint - lost_to_shadow()) + haze, 1);
}
