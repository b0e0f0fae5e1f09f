import sys

import pytest

from mobkit.cli.main import main


@pytest.fixture
def mobkit(monkeypatch, capsys, tmp_path):
    """Runs the command in a scratch folder. Returns its exit code, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["mobkit", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run
