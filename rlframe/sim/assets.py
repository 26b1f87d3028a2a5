"""robosuite's own model files, stripped for speed."""

from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path

import mujoco


def asset_path(asset: str) -> Path:
    package = find_spec("robosuite")  # finds the files without the second that importing takes
    assert package and package.origin
    return Path(package.origin).parent / "models" / "assets" / asset


def load_asset(asset: str, colliding: bool = False, sites: Collection[str] = ()) -> mujoco.MjSpec:
    spec = mujoco.MjSpec.from_file(str(asset_path(asset)))
    for geom in list(spec.geoms):
        if not (colliding and geom.conaffinity):
            spec.delete(geom)
    used = {geom.meshname for geom in spec.geoms}
    unused = [mesh for mesh in spec.meshes if mesh.name not in used]
    markers = [site for site in spec.sites if site.name not in sites]
    for element in (*unused, *markers, *spec.materials, *spec.cameras):
        spec.delete(element)
    return spec
