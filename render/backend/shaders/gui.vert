uniform vec4 screen;
in vec4 p3d_Vertex;
in vec2 uv;
in vec4 colour;
out vec2 texel;
out vec4 paint;

void main() {
    texel = uv;
    paint = colour / 255.0;
    gl_Position = vec4((p3d_Vertex.xy / screen.xy * 2.0 - 1.0) * vec2(1, -1), 0, 1);
}
