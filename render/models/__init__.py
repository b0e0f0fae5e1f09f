"""Reading box models and skins."""
