"""Get the model and the OCR data ahead of time."""

import click

from milaan_cli.terminal import note
from milaan_engine.model.setup import ensure_model
from milaan_engine.reading.ocr_data import ensure_ocr_data


@click.command("setup")
def command() -> None:
    """Get the model and the OCR data now; otherwise first use does. Safe to interrupt."""
    note(f"The model is in {ensure_model()}")
    ensure_ocr_data()
    note("OCR is ready for Hindi and English.")
