// The dome, and all that hangs on it. Everything lands just inside the far plane.
uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
in vec4 colour;
in vec2 body;  // x: what it is; y: where a cloud's middle lies along its way
out vec4 paint;

const float DOME = 0.0, STAR = 2.0, CLOUD = 3.0;

void main() {
    vec3 ray = p3d_Vertex.xyz;
    if (body.x == DOME) {
        paint = vec4(sky_colour(ray), 1);
    } else if (body.x == CLOUD) {
        ray.x += mod(body.y + clock.x / 3000.0, 16.0) - 8.0;
        vec3 lit = mix(min(ambient.rgb + direct.rgb * 1.2, 1.0) * (1.0 - 0.2 * zenith.w), dusk.rgb, dusk.w * 0.55);
        paint = vec4(lit, (0.72 - 0.35 * zenith.w) * (1.0 - smoothstep(2.5, 7.5, length(ray.xz))));
    } else {
        // These are modelled with the sun at +z.
        vec3 along = normalize(cross(vec3(0, -0.35, 1), sun.xyz));
        ray = mat3(along, cross(sun.xyz, along), sun.xyz) * ray;
        float risen = smoothstep(-0.1, 0.02, normalize(ray).y);
        paint = vec4(colour.rgb, colour.a * risen * sun.w * (body.x == STAR ? zenith.w * zenith.w : 1.0));
    }
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(ray, 0);
    gl_Position.z = gl_Position.w * 0.999999;
}
