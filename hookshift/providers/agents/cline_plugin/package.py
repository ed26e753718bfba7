from ..cline import package

FORMAT = package.FORMAT
