"""Finds goals, tasks and activities that can never run."""

import re
from collections.abc import Iterator

from ...schema.toml import normal_name
from ...systems.conditions.truth import Bounds, can_hold
from ..definitions.mob_keys import MobTable, Table
from ..definitions.walk_definition import PartUse, behaviour_of, mind_tables, names_in, priority_of, uses_in

_RANGES = {"health": (0.0, 1.0), "target.health": (0.0, 1.0), "light": (0.0, 15.0), "time": (0.0, 24_000.0)}
_HINTS = {"health": "health is a share, from 0 to 1, and health.points counts points"}


def dead_ends(table: MobTable) -> Iterator[tuple[str, str]]:
    """Each key, with what is wrong there."""
    bounds = {f"attack_{name}" if "." in name else name: ends for name, ends in _RANGES.items()}
    bounds |= {name: (counter.min, counter.max) for name, counter in table.counters.items()}
    for key, entry in mind_tables(table):
        yield from _contradictions(key, entry, table, bounds)
    for use in uses_in(table, []):
        if lack := _lack(use, table):
            yield use.key, f"{use.part.name} can never run: {lack}"
    for policy in ("targets", "goals"):
        yield from _shut_out(policy, getattr(table, policy))
    yield from _unreachable_activities(table)


def _text(entry: Table, key: str) -> str:
    return entry[key] if isinstance(entry.get(key), str) else ""


def _contradictions(key: str, entry: Table, table: MobTable, bounds: Bounds) -> Iterator[tuple[str, str]]:
    when, until = _text(entry, "when"), _text(entry, "until")
    named = [name for name in bounds if re.search(rf"\b{re.escape(name)}\b(?!\.)", when)]
    hints = [_HINTS.get(name, f"{name} is from {bounds[name][0]:g} to {bounds[name][1]:g}") for name in named]
    advice = "; ".join(hints) or "its parts rule each other out"
    if not can_hold([when], bounds):
        yield f"{key}.when", f"this can never run, since {when!r} is never true; {advice}"
    elif re.search(r"(?<![.\w])health\s*<=?\s*\d", when) and not can_hold(["true"], bounds, unless=when):
        yield f"{key}.when", f"{when!r} is always true; {advice}"
    elif re.fullmatch(r"(goals|targets)\[\d+\]", key) and not can_hold([when, table.goals_when], bounds):
        yield f"{key}.when", f"this can never run, since goals_when rules out {when!r}; loosen one of them"
    elif until and _lasts(entry) and not can_hold([when], bounds, unless=until):
        yield f"{key}.until", f"this can never run, since {until!r} is true whenever it starts; turn it round"
    present, absent = (names_in(entry.get(role)) for role in ("present", "absent"))
    for name in (name for name in present if name in absent):
        yield f"{key}.absent", f"this can never run, since {name} must be present too; take it out of one list"
    if entry.get("chance_to_start") == 0:
        yield f"{key}.chance_to_start", "this can never run; give it a chance above 0"


def _lasts(entry: Table) -> bool:
    behaviour = behaviour_of(entry)
    return behaviour is not None and "tick" in behaviour.hooks


def _lack(use: PartUse, table: MobTable) -> str:
    """What a behaviour needs that the mob does not give it."""
    name = use.part.name if use.part.ours else ""
    others = {other.part.name for other in uses_in(table, [])} if name in ("breed", "court") else set[str]()
    if name in ("tempt", "eat") and not (table.food or use.value("items")):
        return 'the mob has no food; add food = ["wheat"], or the like'
    if name == "breed" and not (table.food or "court" in others):
        return 'nothing puts the mob in love; add food = [...], or { do = "court" }'
    if name == "fetch" and not (table.picks_up or use.value("items")):
        return "it wants nothing; give it `items`, or the mob `picks_up`"
    if name and use.value("chance") == 0 and not use.value("baby_chance"):
        return "its chance is 0; raise it"
    return ""


def _flags(goal: Table) -> set[str]:
    behaviour = behaviour_of(goal)
    flags = goal.get("flags", behaviour.flags if behaviour else [])
    return {normal_name(str(flag)) for flag in flags} if isinstance(flags, list) else set()


def _is_always_ready(goal: Table) -> bool:
    """Whether it takes its flags again at every evaluation, or never lets go of them."""
    behaviour, when = behaviour_of(goal), _text(goal, "when")
    if not behaviour or not can_hold([when], {}) or can_hold([], {}, unless=when or "1"):
        return False
    if behaviour.name in ("wait", "lie_low") and not (goal.get("ticks") or goal.get("until")):
        return True
    never_waits = behaviour.name == "stroll" and goal.get("interval") in (0, 1, 2)
    never_declines = behaviour.name == "look_around" and goal.get("chance") == 1
    eager = never_waits or never_declines or "can_start" not in behaviour.hooks
    return eager and not goal.get("cooldown", behaviour.cooldown)


def _shut_out(policy: str, goals: list[Table]) -> Iterator[tuple[str, str]]:
    for place, hog in ((place, goal) for place, goal in enumerate(goals) if _is_always_ready(goal)):
        for index, goal in enumerate(goals):
            shared = sorted(_flags(hog) & _flags(goal))
            comes_after = (priority_of(hog), place) < (priority_of(goal), index)
            if shared and comes_after and goal.get("interruptible") is not False:
                reason = f"{policy}[{place}], {hog['do']}, always holds the flag {shared[0]!r}"
                advice = "give this one a lower priority number, or that one a `when` or a `cooldown`"
                yield f"{policy}[{index}]", f"{goal.get('do')} can never run, since {reason}; {advice}"


def _unreachable_activities(table: MobTable) -> Iterator[tuple[str, str]]:
    if not (brain := table.brain):
        return
    scheduled, first = {name for schedule in brain.schedules for name in schedule.at.values()}, ""
    for name in sorted(brain.activities, key=lambda name: name == brain.default):
        activity = brain.activities[name]
        if first:
            advice = f"give {first} a `when` or a `present`, or make it brain.default"
            reason = f"{first} comes first and is always open"
            yield f"brain.activities.{name}", f"this can never run, since {reason}; {advice}"
        elif not (activity.when or activity.present or activity.absent or name in scheduled):
            first = name
