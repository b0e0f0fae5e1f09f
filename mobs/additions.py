"""These names have moved."""

from .catalogues import BlockTable as BlockTable
from .catalogues import ItemTable as ItemTable
from .models import Sketch as Sketch
from .models import built_in_models as built_in_models
from .models import sketch as sketch
from .sensor_tables import named_sensors as named_sensors
from .sensor_tables import sensor_parts as sensor_parts
