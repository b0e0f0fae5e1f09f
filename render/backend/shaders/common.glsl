// What every shader shares: the light, the colour of the sky, and fog.

uniform vec4 eye;      // w: the distance at which fog hides everything
uniform vec4 clock;    // x: ticks; y: how far this frame is from the last tick but one to the last
uniform vec4 sun;      // its direction; w: how clear the sky is
uniform vec4 key;      // the direction of the sun or the moon, whichever is up
uniform vec4 direct;   // the colour of its light
uniform vec4 ambient;  // the light of the rest of the sky
uniform vec4 zenith;   // w: how dark the night is
uniform vec4 horizon;  // w: the share of the view distance that is free of fog
uniform vec4 dusk;     // the glow round a low sun; w: its strength

const vec3 LAMP = vec3(1.36, 1.05, 0.64);
const vec3 GLOOM = vec3(0.085, 0.085, 0.11);  // so that even a cave shows its shape

// With a shadow map, more of the light can be direct.
#ifdef SHADOWS
const float DIRECT = 1.45, AMBIENT = 0.85;
#else
const float DIRECT = 1.0, AMBIENT = 1.0;
#endif

vec3 sky_colour(vec3 ray) {
    float low = 1.0 - abs(ray.y);
    float haze = low * low * low;
    vec3 colour = mix(ray.y > 0.0 ? zenith.rgb : mix(zenith.rgb, horizon.rgb, 0.45) * 0.72, horizon.rgb, haze);
    float toward = dot(ray, sun.xyz) * 0.5 + 0.5;
    return mix(colour, dusk.rgb, dusk.w * haze * low * (0.22 + 0.78 * toward * toward));
}

// The colour of the fog in front of a point, and how much of the point it hides.
vec4 fog_at(vec3 point) {
    vec3 ray = point - eye.xyz;
    float far = length(ray.xz) / eye.w;
    return vec4(sky_colour(normalize(ray)), max(smoothstep(horizon.w, 1.0, far), min(far * far, 1.0) * 0.45));
}

// The share of the light that is a lamp's. It takes the place of the sky's, since the two add up to plain white.
// Levels run from 0 to 1.
float lamplit(float sky, float lamp) {
    float dimness = clamp(1.2 - sky * (ambient.g + direct.g * key.y) * 1.35, 0.0, 0.8);  // a lamp is lost in daylight
    float strength = lamp * (0.2 + lamp) * dimness;
    return strength / (0.3 + strength);
}

// Only cells with nearly full sky light get the sun, so trees and eaves cast soft shade even with no shadow map.
vec3 sun_on(vec3 normal, float sky, float lamp) {
    float share = max(dot(normal, key.xyz) * 0.8 + 0.2, 0.0) * smoothstep(0.86, 1.0, sky);
    return DIRECT * direct.rgb * share * (1.0 - lamplit(sky, lamp));
}

vec3 light_on(vec3 normal, float sky, float lamp) {
    float form = 0.87 + 0.13 * normal.y - 0.07 * abs(normal.x);
    vec3 skylight = GLOOM + AMBIENT * ambient.rgb * sky * (0.55 + 0.45 * sky);
    return mix(skylight, LAMP, lamplit(sky, lamp)) * form + sun_on(normal, sky, lamp);
}

// Lamps and a low sun are reddest. Past what snow and wool can show, their light keeps its hue and grows no brighter.
vec3 exposed(vec3 light) {
    float ceiling = 1.08 + 0.25 * clamp(sun.y * 2.0 - 0.6, 0.0, 1.0);  // only a high sun may dazzle
    return light / max(light.r / ceiling, 1.0);
}
