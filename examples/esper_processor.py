"""Entities are esper's, so a plain `esper.Processor` over plain dataclasses runs here unchanged."""

from dataclasses import dataclass, field

import esper

from mobkit import Simulation


@dataclass
class Script:
    """Any Python value will do in a component that is not declared with `@component`."""

    lines: list[str] = field(default_factory=list)


class Speak(esper.Processor):
    def process(self):
        for entity, script in esper.get_component(Script):
            if script.lines:
                print(f"{entity}: {script.lines.pop(0)}")


if __name__ == "__main__":
    sim = Simulation.from_toml("")
    sim.add_system(Speak())
    sim.world.add(sim.spawn("villager", at=(0, 0, 0)), Script(["Hrm.", "Hrrm?"]))
    sim.step(5)

# 1: Hrm.
# 1: Hrrm?
