"""Makes the files in `milaan_engine/fitted` again: `python -m fitting --data FOLDER`."""
