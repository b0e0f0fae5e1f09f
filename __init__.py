"""An entity-component-system engine for Minecraft-style mobs."""

import lazy_loader

# `__init__.pyi` lists the public names. Each is imported when first used, so that `mobkit --help` need not load numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
