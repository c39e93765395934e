from milaan_store.uploads.models import Piece
from milaan_worker.registry import handles
from milaan_worker.uploads import read_piece

handles(Piece)(read_piece)
