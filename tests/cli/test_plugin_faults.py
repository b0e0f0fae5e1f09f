"""A plugin that fails while the world runs."""

from pathlib import Path

import pytest


@pytest.mark.parametrize("parameters", ["health: Column[Health]", "world: World, health: Column[Health]"])
def test_a_fault_shows_the_users_line_and_none_of_ours(mobkit, parameters):
    Path("a.toml").write_text('spawn = [{ mob = "pig" }]')
    Path("overreach.py").write_text(
        "from mobkit import Column, Phase, World, system\nfrom mobkit.components import Health\n"
        f"@system(Phase.LIFE)\ndef overreach({parameters}):\n    health[len(health)] = health[0]\n"
    )
    code, _, err = mobkit("run", "a.toml", "--plugin", "overreach.py")
    assert code == 1 and "IndexError" in err
    assert err.count("File ") == 1 and 'overreach.py", line 5' in err
