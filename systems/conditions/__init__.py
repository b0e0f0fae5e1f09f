"""The condition language: `health < 0.5 and not burning`. Text is parsed to data, and never run as code."""
