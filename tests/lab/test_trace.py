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
    [trail] = trial.trace.report(failure.entities)
    assert trail["ticks"][-1]["running"] == ["look_around", "try_all", "wait", "sequence", "wait"]
