from .scene.mob_files import library_around as library_around
