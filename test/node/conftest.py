import pytest


@pytest.fixture
def make_rig(probe):
    """Makes a rig whose node has not been started; see support/rig.py."""
    rig_class = pytest.importorskip("support.rig").Rig
    return lambda *args, **parameters: rig_class(probe, *args, **parameters)


@pytest.fixture
def rig(make_rig):
    """The node, sweeping two rooms."""
    return make_rig().start()
