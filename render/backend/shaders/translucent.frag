uniform sampler2DArray pictures;
in vec3 texel;
in vec3 tint;
in vec3 haze;
in float opacity;
out vec4 colour;

void main() {
    vec4 picture = texture(pictures, texel);
    colour = vec4(picture.rgb * tint + haze, picture.a * opacity);
}
