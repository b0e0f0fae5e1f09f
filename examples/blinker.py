"""A mob that teleports when it is hurt: once for each wound, to safe ground, and away from whoever did it."""

from mobkit import Count, Distance, Mob, Simulation, Task, behaviour


@behaviour(flags=["move"])
class Blink:
    gap: Distance = 6.0  # it lands at least this far from its attacker, and from where it stood
    charges: Count = 2

    class State:
        answered: int = -1  # the tick of the last wound that it blinked from
        blinks: int = 0

    def can_start(self, mob: Mob, task: Task, state: State) -> bool:
        if mob.last_hurt.tick <= state.answered:
            return mob.refuse("no new wound, with {} of {} blinks used", state.blinks, self.charges)
        if state.blinks >= self.charges:
            return mob.refuse("hurt at tick {}, but all {} blinks are used", mob.last_hurt.tick, self.charges)
        attacker = mob.find(mob.last_hurt.by)
        danger = attacker if attacker.exists else mob
        for _ in range(8):
            found, place = mob.random_place(int(2 * self.gap), 4)
            if found and mob.can_stand(place) and min(mob.distance_to(place), danger.distance_to(place)) >= self.gap:
                mob.choose_place(task, place)
                return True
        return mob.refuse("8 tries found no safe ground {} blocks or more from {}", self.gap, danger)

    def start(self, mob: Mob, task: Task, state: State) -> None:
        state.answered, state.blinks = mob.last_hurt.tick, state.blinks + 1
        mob.teleport(mob.place_of(task))


if __name__ == "__main__":
    sim = Simulation.from_toml('mobs.blinker.goals = [{ do = "blink" }]')
    blinker, player = sim.spawn("blinker", at=(0, 0, 0)), sim.spawn("player", at=(2, 0, 0))
    for _ in range(3):
        sim.hurt(blinker, 1, by=player)
        sim.step(20)
        print(blinker in sim.nearby(player, 6), sim.explain(blinker).candidates[0].reason)

# False no new wound, with 1 of 2 blinks used
# False no new wound, with 2 of 2 blinks used
# False hurt at tick 40, but all 2 blinks are used
