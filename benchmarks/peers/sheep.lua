-- A flock under mobs_redo. It writes CPU milliseconds a step and the share moving to result.txt, and shuts down.

local function setting(name) return tonumber(minetest.settings:get("flock_" .. name)) end
local side, count, warmup, ticks = setting("side"), setting("count"), setting("warmup"), setting("ticks")
local folder = minetest.get_worldpath()
local heights = io.open(folder .. "/heights", "rb"):read("*a")
local function ground(x, z) return heights:byte(math.floor(x) * side + math.floor(z) + 1) end

mobs:register_mob("flock:sheep", {
	type = "animal", passive = true, pushable = true, hp_min = 8, hp_max = 8,
	collisionbox = {-0.45, 0, -0.45, 0.45, 1.3, 0.45}, visual = "sprite", textures = {{"default_snow.png"}},
	walk_velocity = 2.3, jump = true, stepheight = 0.6, fear_height = 3, view_range = 8, fall_damage = 0,
	suffocation = 0, -- the population must stay as it is
})

minetest.register_on_generated(function()
	local map, low, high = minetest.get_mapgen_object("voxelmanip")
	local area, nodes = VoxelArea:new({MinEdge = low, MaxEdge = high}), map:get_data()
	local stone = minetest.get_content_id("default:stone")
	for x = low.x, high.x do
		for z = low.z, high.z do
			local inside = x >= 0 and z >= 0 and x < side and z < side
			for y = low.y, math.min(high.y, inside and ground(x, z) - 1 or 31) do
				nodes[area:index(x, y, z)] = stone
			end
		end
	end
	map:set_data(nodes)
	map:write_to_map()
end)

local step, started, moving, samples, seconds = nil, 0, 0, 0, 0

local function populate()
	for _ = 1, count do
		local x, z = math.random(0, side - 1), math.random(0, side - 1)
		minetest.add_entity({x = x, y = ground(x, z), z = z}, "flock:sheep")
	end
	step = -warmup
end

local function force_load(block, _, remaining)
	minetest.forceload_block(vector.multiply(block, 16), true)
	if remaining == 0 then minetest.after(3, populate) end
end

minetest.after(0, minetest.emerge_area, {x = -1, y = 0, z = -1}, {x = side, y = 31, z = side}, force_load)

minetest.register_globalstep(function()
	if not step then return end
	if step > 0 then seconds = seconds + os.clock() - started end
	local alive = 0
	if step > 0 and (step % 20 == 0 or step == ticks) then
		for _, sheep in pairs(minetest.luaentities) do
			local velocity = sheep.object:get_velocity()
			alive, moving = alive + 1, moving + (math.abs(velocity.x) + math.abs(velocity.z) > 0.1 and 1 or 0)
		end
		samples = samples + alive
	end
	if step == ticks then
		minetest.safe_file_write(folder .. "/result.txt", ("%f %f %d"):format(1000 * seconds / ticks, moving / samples, alive))
		minetest.request_shutdown()
	end
	step, started = step + 1, os.clock()
end)
