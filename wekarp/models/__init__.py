"""Model files."""

from wekarp.models.files import load_model, read_model, save_model, write_model
