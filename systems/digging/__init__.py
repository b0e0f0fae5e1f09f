"""Mining and building a way to a target, planned by D* Lite."""
