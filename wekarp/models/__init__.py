"""Model files."""

from wekarp.models.files import check_storable, load_model, read_model, save_model, write_model
