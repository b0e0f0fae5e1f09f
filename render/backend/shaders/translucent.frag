uniform sampler2DArray textures;
in vec3 texel;
in vec3 tint;
in vec3 haze;
in float opacity;
out vec4 colour;

void main() {
    vec4 image = texture(textures, texel);
    colour = vec4(image.rgb * tint + haze, image.a * opacity);
}
