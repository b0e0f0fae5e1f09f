uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;  // a corner of a cube of side 1
in vec3 normal;
in vec3 middle;
in vec3 size;
in vec4 colour;
in float glow;
out vec4 paint;

void main() {
    vec3 point = middle + p3d_Vertex.xyz * size;
    vec3 light = mix(exposed(light_on(normal, 1.0, 0.0)) * 0.75 + 0.25, vec3(0.92 + 0.08 * normal.y), glow);
    vec4 fog = fog_at(middle);
    paint = vec4(colour.rgb * light, colour.a * (1.0 - fog.a));
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(point, 1);
}
