"""How plugins and add-ons declare overlays and inspector sections. Nothing here imports the viewer."""
