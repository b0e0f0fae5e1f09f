import pytest


@pytest.fixture
def saved(tmp_path):
    def save(content, name="build.schem"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save
