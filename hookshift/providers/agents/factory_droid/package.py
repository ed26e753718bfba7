from ...base.package import About
from ...families.packages import system
from ...families.packages.writing import PluginFormat


class DroidFormat(PluginFormat):
    def catalogues(self, about: About, path: str) -> dict[str, str]:
        """Droid names a local marketplace after its folder, so two that are called `dist` would clash.

        The package, whose folder has its name, is therefore a marketplace too.
        """
        return super().catalogues(about, path) | {f"{path}/{self.catalogue}": self.catalogue_text(about, "./")}


FORMAT = DroidFormat(
    target="factory-droid",
    manifest=system.FACTORY_DROID.manifest,
    catalogue=system.FACTORY_DROID.catalogues[0],
    root="${DROID_PLUGIN_ROOT}",
    install=("droid plugin marketplace add ./{path}", "droid plugin install {name}@{name} --scope user"),
)
