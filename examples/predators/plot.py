"""Plots the table of `mobkit run meadow.toml --every 200 --count grass_block --csv TABLE`.

python plot.py TABLE PICTURE
"""

import csv
import sys
from collections import defaultdict

from matplotlib.figure import Figure

SERIES = {
    "blocks.grass_block": ("Grass", "#4c9a48"),
    "population.hare": ("Hares", "#2f6fd0"),
    "population.lynx": ("Lynxes", "#d6542b"),
}


def read_runs(path):
    """For each seed and choice of settings, a list of numbers for each column."""
    runs = defaultdict(lambda: defaultdict(list))
    with open(path, encoding="utf-8-sig", newline="") as file:
        table = csv.DictReader(file)
        keys = table.fieldnames[: table.fieldnames.index("tick")]
        for row in table:
            for column in ("tick", *SERIES) if not row["error"] else ():
                runs[", ".join(f"{key} {row[key]}" for key in keys)][column].append(int(row.get(column, 0)))
    return runs


def plot(runs):
    """The first run is bold, and the others are faint."""
    figure = Figure(figsize=(11, 5), layout="constrained")
    axes = figure.subplot_mosaic([[column, "phase"] for column in SERIES], width_ratios=[2, 1])
    for number, run in enumerate(runs.values()):
        style = {"linewidth": 0.8, "alpha": 0.25} if number else {"linewidth": 2, "zorder": 3}
        for column, (_, colour) in SERIES.items():
            axes[column].plot([tick / 1200 for tick in run["tick"]], run[column], color=colour, **style)
        axes["phase"].plot(run["population.hare"], run["population.lynx"], color="#444444", **style)
    for column, (label, _) in SERIES.items():
        axes[column].set(ylabel=label, ylim=(0, None))
        axes[column].margins(x=0)
    axes["population.lynx"].set_xlabel("Minutes")
    axes["phase"].set(xlabel="Hares", ylabel="Lynxes", xlim=(0, None), ylim=(0, None))
    for panel in axes.values():
        panel.spines[["top", "right"]].set_visible(False)
    figure.suptitle(f"{len(runs)} runs, with {next(iter(runs))} in bold", parse_math=False)
    return figure


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    plot(read_runs(sys.argv[1])).savefig(sys.argv[2], dpi=110)
