from ...families.plugins.package import MODULE, NodeFormat

FORMAT = NodeFormat(target="pi", pointer={"pi": {"extensions": [MODULE]}}, install=("pi install ./{path}",))
