// A flock under DetourCrowd: separation, and a new path for each agent every 10 seconds, as long as a sheep's stroll.
// Usage: detour_crowd HEIGHTS SIDE AGENTS CROWDS WARMUP TICKS. Each crowd has that many agents, and its own mesh.
// It prints CPU milliseconds a tick and the share moving.

#include <DetourCommon.h>
#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <random>
#include <vector>

constexpr float CELL = 0.5f, RISE = 0.25f, RADIUS = 0.45f, HEIGHT = 1.3f, SPEED = 2.3f, TICK = 0.05f;
constexpr int TILE = 64, BORDER = 4, CLIMB = 4, HEADROOM = 6; // in cells
constexpr int PATH_EVERY = 200, PATH_LENGTH = 7, MAX_PATH = 256;

struct Ground {
    int side;
    std::vector<unsigned char> heights;
    float at(float x, float z) const { return heights[int(x) * side + int(z)]; }
    bool has(float x, float z) const { return x >= 0 && z >= 0 && x < side && z < side; }
};

void add_tile(dtNavMesh& mesh, const Ground& ground, int tile_x, int tile_z) {
    rcContext context(false);
    const int width = TILE + 2 * BORDER;
    const float low[] = {(tile_x * TILE - BORDER) * CELL, 0, (tile_z * TILE - BORDER) * CELL};
    const float high[] = {low[0] + width * CELL, 64, low[2] + width * CELL};
    rcHeightfield& solid = *rcAllocHeightfield();
    rcCreateHeightfield(&context, solid, width, width, low, high, CELL, RISE);
    for (int x = 0; x < width; x++)
        for (int z = 0; z < width; z++)
            if (float at_x = low[0] + x * CELL, at_z = low[2] + z * CELL; ground.has(at_x, at_z))
                rcAddSpan(&context, solid, x, z, 0, ground.at(at_x, at_z) / RISE, RC_WALKABLE_AREA, 1);

    rcCompactHeightfield& open = *rcAllocCompactHeightfield();
    rcContourSet& contours = *rcAllocContourSet();
    rcPolyMesh& polygons = *rcAllocPolyMesh();
    rcBuildCompactHeightfield(&context, HEADROOM, CLIMB, solid, open);
    rcErodeWalkableArea(&context, 1, open);
    rcBuildDistanceField(&context, open);
    rcBuildRegions(&context, open, BORDER, 8, 20);
    rcBuildContours(&context, open, 1.3f, 24, contours);
    rcBuildPolyMesh(&context, contours, DT_VERTS_PER_POLYGON, polygons);
    std::fill_n(polygons.flags, polygons.npolys, 1);

    dtNavMeshCreateParams tile{};
    tile.verts = polygons.verts, tile.vertCount = polygons.nverts, tile.nvp = polygons.nvp;
    tile.polys = polygons.polys, tile.polyCount = polygons.npolys;
    tile.polyAreas = polygons.areas, tile.polyFlags = polygons.flags;
    tile.walkableHeight = HEIGHT, tile.walkableRadius = RADIUS, tile.walkableClimb = CLIMB * RISE;
    tile.tileX = tile_x, tile.tileY = tile_z, tile.cs = CELL, tile.ch = RISE, tile.buildBvTree = true;
    dtVcopy(tile.bmin, polygons.bmin), dtVcopy(tile.bmax, polygons.bmax);
    unsigned char* data;
    if (int size; dtCreateNavMeshData(&tile, &data, &size)) mesh.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr);
}

// The crowd's own queue allows 100 search steps an update, so paths are found here and handed over.
void send(dtCrowd& crowd, dtCrowdAgent& agent, const Ground& ground, float bearing) {
    float goal[] = {agent.npos[0] + PATH_LENGTH * std::cos(bearing), 0, agent.npos[2] + PATH_LENGTH * std::sin(bearing)};
    goal[0] = dtClamp(goal[0], 1.0f, ground.side - 1.0f), goal[2] = dtClamp(goal[2], 1.0f, ground.side - 1.0f);
    goal[1] = ground.at(goal[0], goal[2]);
    const float extents[] = {1, 8, 1};
    const dtNavMeshQuery& query = *crowd.getNavMeshQuery();
    dtPolyRef path[MAX_PATH];
    int count = 0;
    query.findNearestPoly(goal, extents, crowd.getFilter(0), &agent.targetRef, agent.targetPos);
    query.findPath(agent.corridor.getFirstPoly(), agent.targetRef, agent.npos, agent.targetPos, crowd.getFilter(0),
                   path, &count, MAX_PATH - 1);
    if (count) {
        agent.corridor.setCorridor(agent.targetPos, path, count);
        agent.targetState = DT_CROWDAGENT_TARGET_VALID;
    }
}

dtCrowd* make_crowd(const Ground& ground, int agents, std::mt19937& random) {
    const int tiles = std::ceil(ground.side / (TILE * CELL));
    dtNavMesh* mesh = dtAllocNavMesh();
    const dtNavMeshParams layout{{0, 0, 0}, TILE * CELL, TILE * CELL, int(dtNextPow2(tiles * tiles)), 4096};
    if (dtStatusFailed(mesh->init(&layout))) abort();
    for (int x = 0; x < tiles; x++)
        for (int z = 0; z < tiles; z++) add_tile(*mesh, ground, x, z);

    dtCrowd* crowd = dtAllocCrowd();
    crowd->init(agents, RADIUS, mesh);
    dtCrowdAgentParams sheep{};
    sheep.radius = RADIUS, sheep.height = HEIGHT, sheep.maxSpeed = SPEED, sheep.maxAcceleration = 8;
    sheep.collisionQueryRange = 4 * RADIUS, sheep.separationWeight = 2, sheep.updateFlags = DT_CROWD_SEPARATION;
    std::uniform_real_distribution<float> across(1, ground.side - 1);
    for (int added = 0; added < agents;) {
        float place[] = {across(random), 0, across(random)};
        place[1] = ground.at(place[0], place[2]);
        const int index = crowd->addAgent(place, &sheep);
        if (crowd->getAgent(index)->state == DT_CROWDAGENT_STATE_WALKING) added++;
        else crowd->removeAgent(index);
    }
    return crowd;
}

int main(int, char** arguments) {
    std::ifstream file(arguments[1], std::ios::binary);
    const Ground ground{atoi(arguments[2]), {std::istreambuf_iterator<char>(file), {}}};
    const int agents = atoi(arguments[3]), warmup = atoi(arguments[5]), ticks = atoi(arguments[6]);
    std::mt19937 random(1);
    std::uniform_real_distribution<float> bearing(0, 2 * M_PI);
    std::vector<dtCrowd*> crowds(atoi(arguments[4]));
    for (dtCrowd*& crowd : crowds) crowd = make_crowd(ground, agents, random);

    double seconds = 0, moving = 0;
    for (int tick = -warmup; tick < ticks; tick++)
        for (dtCrowd* crowd : crowds) {
            const clock_t start = clock();
            for (int index = (tick + warmup) % PATH_EVERY; index < agents; index += PATH_EVERY)
                send(*crowd, *crowd->getEditableAgent(index), ground, bearing(random));
            crowd->update(TICK, nullptr);
            if (tick < 0) continue;
            seconds += double(clock() - start) / CLOCKS_PER_SEC;
            for (int index = 0; index < agents; index++) moving += dtVlen(crowd->getAgent(index)->vel) > 0.1f;
        }
    printf("%f %f\n", 1000 * seconds / ticks, moving / ticks / agents / crowds.size());
}
