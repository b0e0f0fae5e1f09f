from mobkit import lab


def test_a_trace_names_the_running_tasks_of_a_brain_and_a_group(write):
    path = write("""
        event = [{ do = "spawn", mob = "thinker", name = "owl", at = [8.5, 0, 0.5] }]
        check = [{ entity = "owl", never = "tick == 5" }]

        [mobs.thinker]
        goals = [{ do = "look_around", chance = 1 }]
        brain.core = [{ do = "wait", evaluator = { do = "float" } }, { do = "try_all", tasks = [{ do = "wait" }] }]
        group.behaviours = [{ do = "sequence", tasks = [{ do = "wait" }] }]
    """)
    trial = lab.Trial(lab.load_scenarios(path)[0], rotation=0)
    [failure] = trial.finish()
    trail, bystander = trial.trace.report(failure.entities)
    assert bystander["name"] == "scout"
    assert trail["ticks"][-1]["running"] == ["look_around", "try_all", "wait", "sequence", "wait"]


def test_a_trace_names_the_running_action_of_a_utility_mob(write):
    path = write(
        """
        event = [
            { do = "spawn", mob = "architect", name = "hunter", at = [8.5, 0, 5.5] },
            { do = "spawn", mob = "player", at = [-4.5, 0, -3.5] },
        ]
        check = [{ entity = "hunter", never = "tick == 60" }]
        """,
        ticks=60,
    )
    trial = lab.Trial(lab.load_scenarios(path)[0])
    [failure] = trial.finish()
    running = trial.trace.report(failure.entities)[0]["ticks"][-1]["running"]
    assert "approach" in running and set(running) == set(trial.sim.explain(failure.entities[0]).running)
