"""Records the README's animation: the village in late afternoon, with one mob's mind on show, and then a rewind."""

from pathlib import Path

from mobkit import Simulation
from mobkit.render.backend.display import Display
from mobkit.render.view_state import ViewState
from mobkit.render.viewer import Viewer

START, TICKS, REWIND = 20, 220, 14  # the last is ticks a frame

sim = Simulation.from_scene("village")
sim.environment.time_rate = 0  # light that changes would make every pixel of every frame new
sim.set_time(10_900)
sim.keep_history()
sim.step(START)
state = ViewState(selected=sim.entity("Rascal"), overlays=["route"], panels=True, zoom=0.8)
with Display((960, 540), smooth=True, shadows=True) as display, Viewer(sim, display, state) as viewer:
    viewer.controls.drawer = None
    frames = []
    for _ in range(0, TICKS, 2):
        sim.step(2)
        frames.append(viewer.picture())
    for tick in range(sim.tick, START, -REWIND):
        viewer.thread.seek(tick)
        frames.append(viewer.picture())
path = Path(__file__).with_name("images") / "village.webp"
frames[0].save(path, save_all=True, append_images=frames[1:], duration=70, quality=62, method=4, kmax=0)
print(f"{path}: {path.stat().st_size / 1e6:.2f} MB")
