"""Settings of the Python process that make the command and the functions start and run faster."""

import gc
import os


def tune(objects_between_collections: int = 30_000) -> None:
    """Loading libraries and reading pages make many objects and few cycles, so frequent collections only cost time."""
    gc.set_threshold(objects_between_collections)
    # Otherwise pydantic reads the metadata of every installed package, in search of plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
