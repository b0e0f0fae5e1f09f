uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
in vec3 uv;
in vec4 shade;
out vec3 texel;
out vec3 tint;
out vec3 haze;
out float opacity;

void main() {
    vec3 ray = normalize(p3d_Vertex.xyz - eye.xyz);
    float sky = shade.x / 255.0;
    // At a glancing angle the surface mirrors the sky, and hides more of its bed.
    float glance = shade.w == 5.0 ? pow(max(1.0 - abs(ray.y), 0.0), 4.0) : 0.0;
    float mirror = 0.4 * glance * sky;
    vec4 fog = fog_at(p3d_Vertex.xyz);
    texel = uv + vec3(0.06 * sin(clock.x * 0.07 + p3d_Vertex.z * 1.3), -fract(clock.x / 120.0), 0);
    tint = exposed(light_on(vec3(0, 1, 0), sky, shade.y / 255.0)) * (1.0 - mirror) * (1.0 - fog.a);
    haze = mix(sky_colour(vec3(ray.x, abs(ray.y), ray.z)) * mirror, fog.rgb, fog.a);
    opacity = mix(0.42 + 0.42 * glance, 1.0, fog.a);
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
}
