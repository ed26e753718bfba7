from ..cline.live import Cline

DRIVER = Cline()
