import json
import os
import random
import struct

import numpy as np
import pytest

from mobkit import InputError, Simulation
from mobkit.addons.architect.digging.node_pool import NodePool
from mobkit.components.brain import Lists
from mobkit.ecs.snapshot import archive


@pytest.fixture(scope="module")
def good(farm, tmp_path_factory):
    sim, path = farm(), tmp_path_factory.mktemp("saves") / "good.mobkit"
    while "home" not in sim.explain(sim.entity("elder")).memories and sim.tick < 400:
        sim.step(10)
    sim.spawn("falling_block", at=(3.5, 60, 8.5))
    sim.world.add(sim.entity("elder"), Lists())
    sim.step(5)
    sim.save(path)
    return path


def refusal(path, content):
    path.write_bytes(content)
    with pytest.raises(InputError) as error:
        Simulation.load(path)
    assert str(error.value).startswith(f"{path}: ")
    return str(error.value)


def test_the_cause_of_a_refusal_is_named(good, path):
    whole = good.read_bytes()
    assert "empty" in refusal(path, b"")
    assert "not a mobkit save" in refusal(path, b"seed = 1\n" * 20)
    assert "not a mobkit save" in refusal(path, whole.replace(b"\r\n", b"\n"))
    assert "truncated" in refusal(path, whole[:20])
    assert f"should have {len(whole):,}" in refusal(path, whole[:-1])
    assert "checksum" in refusal(path, whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:])
    assert "format version 2" in refusal(path, whole[:12] + b"\2" + whole[13:])
    assert "limit of 256 MB" in refusal(path, whole[:32] + struct.pack("<Q", 2**40) + whole[40:])
    os.truncate(path, archive.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 4 GB"):
        Simulation.load(path)


def test_any_cut_or_changed_bytes_are_refused(good, path):
    whole, dice = good.read_bytes(), random.Random(1)
    for _ in range(300):
        at = dice.randrange(dice.choice([48, len(whole)]))
        flipped = bytes([whole[at] ^ dice.randrange(1, 256)])
        rest = dice.choice([b"", flipped + whole[at + 1 :], dice.randbytes(9) + whole[at:], whole[at + 1 :]])
        assert refusal(path, whole[:at] + rest)


@pytest.mark.parametrize(
    ("key", "fields", "value"),
    [
        ("component/Identity", "id", 1),
        ("component/Kind", "species", 900),
        ("component/Kind", "species", 0),
        ("component/Position", "x", np.nan),
        ("component/Velocity", "y", 1e200),
        ("component/BoundingBox", "width", 1e9),
        ("component/Contact", "sticky_across", 1e30),
        ("component/Footing", "floor", -1),
        ("component/FallingBlock", "state", 60_000),
        ("component/Memory", "count", 25),
        ("component/Goals", "holders", 31),
        ("component/Goals", "verdicts", 99),
        ("component/Agenda", "legs", 127),
        ("component/Brain", "current", 100),
        ("component/Claims", "tickets site", 100),
        ("component/Claims", "tickets cell", 7.0),
        ("component/Lists", "of count", 33),
        ("component/Effects", "count", 41),
        ("component/Route", "next", -1),
        ("component/Route", "asked_at", 10**9),
        ("component/Route", "status", 77),
        ("component/Waypoints", "doors_open", 5),
        ("component/Waypoints", "points x", np.inf),
        ("component/Brain/present", "", True),
        ("resource/Terrain/states/index", "", 5000),
        ("resource/Terrain/states/index", "", 0),
        ("resource/Terrain/states/pages", "", 60_000),
        ("resource/Terrain/states/uniform", "", 60_000),
        ("resource/Terrain/sky", "", 30_000),
    ],
)
def test_a_wild_number_under_a_good_checksum_never_reaches_a_kernel(good, forge, key, fields, value):
    forged = forge(good)
    values = array = forged.get(key)
    for name in fields.split():
        values = values[name]
    values[...] = value
    forged.put(key, array)
    with pytest.raises(InputError, match="damaged"):
        forged.load()


@pytest.mark.parametrize("key", ["resource/Terrain/edited", "resource/SearchBudget/guides", "component/Health"])
def test_an_array_that_is_too_short_is_refused(good, forge, key):
    forged = forge(good)
    forged.put(key, forged.get(key)[:1])
    with pytest.raises(InputError, match="damaged"):
        forged.load()


@pytest.mark.parametrize(
    ("key", "length", "limit"),
    [("component/Identity", 3_000_000, "can hold 2,000,000"), ("resource/Terrain/light/pages", 10**8, "of 16 GB")],
)
def test_a_size_past_the_limit_is_refused_before_anything_is_unpacked(good, forge, key, length, limit):
    forged = forge(good)
    forged.state["arrays"][key]["shape"][0] = length
    with pytest.raises(InputError, match=limit):
        forged.load()


@pytest.mark.parametrize("name", ["Popen", "_TemporaryFileCloser", "Simulation", "system"])
def test_a_save_cannot_have_anything_made_but_data(good, forge, name):
    forged = forge(good)
    forged.state["object_classes"][name] = f"os:{name}"
    forged.state["objects"].append([4, [{"object": name, "fields": {}}]])
    with pytest.raises(InputError, match=f"needs the class '{name}'"):
        forged.load()


def places(value):
    """Every container in a document, with each of its keys."""
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def loads_and_runs(forged):
    try:
        sim = forged.load()
    except InputError:
        return False
    sim.step(25)
    return True


ODD = [None, True, -1, 0, 3, 2**31, 2**70, -1e300, float("nan"), "", "x", [], [[]], {}, {"same": 9}, [0] * 3]


@pytest.mark.parametrize("seed", range(4))
def test_an_edited_document_is_refused_or_runs(good, forge, seed):
    dice, outcomes = random.Random(seed), []
    for _ in range(25):
        forged = forge(good)
        parts = [forged.document[name] for name in ("scene", "systems", "types", "numbering")]
        part = dice.choice([*parts, *forged.state.values(), forged.values, forged.state["arrays"]])
        holder, key = dice.choice(list(places(part)))
        if dice.random() < 0.2:
            del holder[key]
        else:
            holder[key] = json.loads(json.dumps(dice.choice(ODD)))
        outcomes.append(loads_and_runs(forged))
    assert False in outcomes


@pytest.mark.parametrize("seed", range(4))
def test_edited_records_are_refused_or_run(good, forge, seed):
    dice, outcomes = random.Random(seed), []
    for _ in range(20):
        forged = forge(good)
        key = dice.choice([key for key, entry in forged.state["arrays"].items() if all(entry["shape"])])
        values = array = forged.get(key)
        while values.dtype.names:
            values = values[dice.choice(values.dtype.names)]
        wild = [np.nan, np.inf, 1e30, -1e12, 0] if values.dtype.kind == "f" else [-1, 100, 2**15 - 1, 2**31 - 1, 2**62]
        values[...] = np.array(dice.choice(wild)).astype(values.dtype)
        forged.put(key, array)
        outcomes.append(loads_and_runs(forged))
    assert set(outcomes) == {True, False}


@pytest.mark.parametrize("stamps", ["edited", "replaced", "reshaped", "rebuilt", "relit"])
def test_a_chunk_from_before_the_first_revision_is_refused(good, forge, stamps):
    forged, key = forge(good), f"resource/Terrain/{stamps}"
    forged.put(key, np.full_like(forged.get(key), -1))
    with pytest.raises(InputError, match="the revision of a chunk"):
        forged.load()


@pytest.mark.parametrize("link", ["older", "child", "sibling", "before"])
def test_a_ring_among_the_nodes_of_a_search_is_refused(scene, path, forge, link):
    sim = scene("""
        time = "midnight"
        fill = [
          { from = [3, -1, -3], to = [9, 3, 3], block = "dirt" },
          { from = [6, 0, 0], to = [6, 1, 0], block = "air" },
        ]
        spawn = [{ mob = "architect", at = [-6, 0, 0] }, { mob = "player", name = "alex", at = [0, 0, 6] }]
    """)
    sim.step(30)
    sim.teleport(sim.entity("alex"), (6.5, 0, 0.5))
    while not sim.world.resource(NodePool).nodes["before"].any() and sim.tick < 400:
        sim.step(5)
    sim.save(path)
    forged = forge(path)
    assert forged.load().state_hash() == sim.state_hash()
    nodes = forged.get("resource/NodePool/nodes")
    waiting = np.flatnonzero(nodes["queued"] & (nodes["before"] != 0) & (nodes["owner"] != 0))[-1]
    nodes[link][waiting] = waiting
    forged.put("resource/NodePool/nodes", nodes)
    with pytest.raises(InputError, match="linked wrongly"):
        forged.load()
