// A level square of flat colour, laid on the ground.
uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;  // x and y: a corner of a square of side 1
in vec3 middle;
in float side;
in vec4 colour;
out vec4 paint;

void main() {
    vec3 point = middle + vec3(p3d_Vertex.x * side, 0.02, p3d_Vertex.y * side);
    paint = colour;
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(mix(point, eye.xyz, 0.002), 1);
}
