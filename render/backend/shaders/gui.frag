uniform sampler2D p3d_Texture0;
in vec2 texel;
in vec4 paint;
out vec4 colour;

void main() {
    colour = paint * texture(p3d_Texture0, texel);
}
