"""The shipped overlays, which importing declares, and the drawing of what any overlay puts on its canvas."""

from . import bodies as bodies
from . import reaching as reaching
from . import routes as routes
from . import senses as senses
