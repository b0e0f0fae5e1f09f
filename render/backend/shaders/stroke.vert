// A line of an even width on the screen. Wide lines are not part of the core profile.
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform vec4 screen;
uniform vec4 marking;  // x: ticks since the overlays were sampled; y: the zoom of the panels
uniform float veil;    // how strongly this pass shows
in vec4 p3d_Vertex;    // x: 0 at the start and 1 at the end; y: the side
in vec3 start;
in vec3 end;
in vec3 start_drift;
in vec3 end_drift;
in vec4 colour;
in float width;
out vec4 paint;
noperspective out vec2 across;

const float NEAR = 0.2;

vec4 project(vec3 point) {
    // A little nearer than it is, so that a line on a face shows.
    return p3d_ModelViewProjectionMatrix * vec4(mix(point, eye.xyz, 0.004), 1);
}

void main() {
    vec4 a = project(start + start_drift * marking.x), b = project(end + end_drift * marking.x);
    bool behind = a.w < NEAR && b.w < NEAR;
    if (a.w < NEAR) a = mix(a, b, (NEAR - a.w) / (b.w - a.w));
    if (b.w < NEAR) b = mix(b, a, (NEAR - b.w) / (a.w - b.w));
    vec2 along = normalize((b.xy / b.w - a.xy / a.w) * screen.xy + 1e-6);
    float extent = width * marking.y * 0.5 + 0.5;
    vec4 point = mix(a, b, p3d_Vertex.x);
    point.xy += vec2(-along.y, along.x) * p3d_Vertex.y * extent * 2.0 / screen.xy * point.w;
    paint = vec4(colour.rgb, colour.a * veil);
    across = vec2(p3d_Vertex.y * extent, extent);
    gl_Position = behind ? vec4(2, 2, 2, 1) : point;
}
