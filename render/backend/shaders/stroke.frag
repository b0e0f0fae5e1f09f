in vec4 paint;
noperspective in vec2 across;  // pixels from the middle of the line, and to its edge
out vec4 colour;

void main() {
    colour = vec4(paint.rgb, paint.a * min(across.y - abs(across.x), 1.0));
}
