// Poses one vertex of a model. model_mesh.py and pose_buffer.py say what the inputs hold.
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform vec2 drawn_size;  // the width and height of the bounding box that the mesh was made for
in vec4 p3d_Vertex;
in vec4 normal;
in vec4 uv;
in vec4 pivot;
in vec4 rest;
in vec4 pose_turn;
in vec4 pose_shift;
in vec4 rhythm;
in vec4 place_before, tilt_before, gait_before;
in vec4 place, tilt, gait;
in vec2 size;
in vec4 shade;
out vec3 texel;
out vec3 tint;
out vec3 haze;
out float opacity;

mat3 turn(vec3 degrees) {
    vec3 s = sin(radians(degrees)), c = cos(radians(degrees));
    return mat3(c.y, 0, -s.y, 0, 1, 0, s.y, 0, c.y)
         * mat3(1, 0, 0, 0, c.x, s.x, 0, -s.x, c.x)
         * mat3(c.z, s.z, 0, -s.z, c.z, 0, 0, 0, 1);
}

void main() {
    vec4 at = mix(place_before, place, clock.y);
    vec4 lean = mix(tilt_before, tilt, clock.y);
    vec4 step = mix(gait_before, gait, clock.y);

    // A beat depends a little on the place, so that a shoal does not keep time.
    float wave = rest.w * step.y * sin(step.x - rhythm.w) + rhythm.y * sin(clock.x * rhythm.z - rhythm.w + at.x + at.z);
    vec4 waves = wave * vec4(equal(ivec4(rhythm.x + 0.5), ivec4(0, 1, 2, 3)));
    float looks = pivot.w * (pose_turn == vec4(0) ? 1.0 : 1.0 - step.z);
    vec3 angles = rest.xyz + waves.xyz + pose_turn.xyz * step.z + vec3(lean.w, -lean.z, 0) * looks;
    angles.xy += vec2(pose_turn.w * step.z * sin(clock.x * 1.1), mod(pose_shift.w * clock.x, 360.0));
    vec3 scale = mix(1.0, uv.w, step.z) * (1.0 + waves.w * vec3(-0.005, 0.01, -0.005));
    mat3 joint = turn(angles);
    mat3 whole = turn(vec3(lean.x, -at.w, lean.y));
    vec3 local = joint * ((p3d_Vertex.xyz - pivot.xyz) * scale) + pivot.xyz + pose_shift.xyz * step.z;
    vec3 point = at.xyz + whole * (local * (size / drawn_size).xyx * (1.0 + step.w));

    vec3 facing = whole * joint * normal.xyz;
    vec3 light = light_on(facing, shade.x, shade.y) * 1.06 + 0.03;
    vec3 in_sun = exposed(light), in_shade = exposed(light - sun_on(facing, shade.x, shade.y));
    vec4 flash = shade.z > 0.0 ? vec4(0.95, 0.1, 0.08, 0.5) : vec4(1, 1, 1, 0.7 * shade.w);
    vec4 fog = fog_at(point);
    texel = uv.xyz;
    tint = mix(in_sun, vec3(1.05), normal.w) * (1.0 - flash.a) * (1.0 - fog.a);
    haze = mix(flash.rgb * flash.a, fog.rgb, fog.a);
    opacity = 1.0 - fog.a;
    receive_shadow(point, facing, (in_sun - in_shade) * (1.0 - normal.w) * (1.0 - flash.a) * opacity);
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(point, 1);
}
