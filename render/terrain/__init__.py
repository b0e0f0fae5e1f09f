"""Drawing blocks, shadows and the sky."""
