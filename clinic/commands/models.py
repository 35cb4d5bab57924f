"""``gaeul models``: set up, carry, list and choose bundles. Also how the other commands load one."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clinic.commands.terminal import one_line, progress_bar, setup_progress, tell
from clinic.wording import say
from inference.result import Language

if TYPE_CHECKING:
    from inference.assessor import Assessor


def add_parser(commands: "argparse._SubParsersAction[Any]") -> None:
    parser = commands.add_parser("models", help="set up, carry, list and choose model bundles")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    setup = actions.add_parser("setup", help="download and build the default bundle, if none is in use")
    setup.add_argument("--tuned", action="store_true", help="also build the recogniser tuned on TORGO, for research")
    setup.set_defaults(run=_setup)
    actions.add_parser("list", help="list the bundles; * marks the one in use").set_defaults(run=_list)
    use = actions.add_parser("use", help="choose the bundle for the window and the commands")
    use.add_argument("bundle", metavar="NAME|DIR", help="an installed bundle's name, or a bundle's folder")
    use.set_defaults(run=_use)
    pack = actions.add_parser("pack", help="write a bundle to one file, for a computer with no internet")
    pack.add_argument("target", type=Path, metavar="FILE|DIR", help="the file, or a folder such as a USB stick")
    pack.add_argument("--bundle", metavar="NAME|DIR", help="default: the bundle in use")
    pack.set_defaults(run=_pack)
    install = actions.add_parser("install", help="check a pack, install its bundle and put it in use")
    install.add_argument("source", type=Path, metavar="FILE|DIR", help="a pack, a folder with one pack, or a bundle")
    install.set_defaults(run=_install)


def add_model_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("model")
    group.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto", help="default: auto")
    group.add_argument("--bundle", type=Path, metavar="DIR", help="a bundle's folder; default: the bundle in use")


def load_assessor(options: argparse.Namespace) -> "Assessor":
    """Load the bundle that ``add_model_options`` names, setting the default up on the first run."""
    from inference.assessor import Assessor

    assessor = Assessor(options.bundle or _ready_bundle(options.ui_language), options.device)
    if assessor.left_gpu:
        tell(say(options.ui_language, "command.left_gpu"))
    tell(say(options.ui_language, "command.loaded", bundle=assessor.bundle_name, device=assessor.device))
    return assessor


def _ready_bundle(language: Language) -> Path:
    from inference.bundles.library import ensure_bundle

    with setup_progress(language) as progress:
        return ensure_bundle(progress)


def _setup(options: argparse.Namespace) -> int:
    from inference.bundles.library import DEFAULT, active_bundle, ensure_default, ensure_tuned, models_folder

    with setup_progress(options.ui_language) as progress:
        if active_bundle() in (None, models_folder() / DEFAULT):
            ensure_default(progress, check_hashes=True)
    if options.tuned:
        with setup_progress(options.ui_language) as progress:
            folder = ensure_tuned(progress)
        print(say(options.ui_language, "command.tuned_ready", name=folder.name))
    print(say(options.ui_language, "command.in_use", path=active_bundle()))
    return 0


def _list(options: argparse.Namespace) -> int:
    from inference.bundles.library import active_bundle, installed_bundles, models_folder

    active, bundles = active_bundle(), installed_bundles()
    if not bundles:
        tell(say(options.ui_language, "command.no_bundles", path=models_folder()))
    for bundle in bundles:
        print(f"{'*' if bundle.folder == active else ' '} {one_line(bundle.manifest.name)}\t{bundle.folder}")
    return 0


def _use(options: argparse.Namespace) -> int:
    from inference.bundles.library import active_bundle, use_bundle

    use_bundle(options.bundle)
    print(say(options.ui_language, "command.in_use", path=active_bundle()))
    return 0


def _pack(options: argparse.Namespace) -> int:
    from inference.bundles.library import find_bundle
    from inference.bundles.packs import write_pack

    folder = find_bundle(options.bundle) if options.bundle else _ready_bundle(options.ui_language)
    with _copying(say(options.ui_language, "packs.packing")) as progress:
        path = write_pack(folder, options.target, progress)
    print(say(options.ui_language, "command.wrote", path=path))
    return 0


def _install(options: argparse.Namespace) -> int:
    from inference.bundles.packs import install_pack

    with _copying(say(options.ui_language, "packs.installing")) as progress:
        folder = install_pack(options.source, progress)
    print(say(options.ui_language, "command.in_use", path=folder))
    return 0


@contextmanager
def _copying(title: str) -> Iterator[Callable[[float], object]]:
    with progress_bar(title, 100, bar_format="{l_bar}{bar}| {remaining}") as bar:
        yield lambda share: bar.update(round(share * 100) - bar.n)
