"""The lab that a lecturer starts from. It holds answers, so it is not among the served assets."""

from pathlib import Path

from bearing_core.errors import FileError

LAB = Path(__file__).with_name("lab")


def write_lab(folder: Path) -> list[Path]:
    """Copy the lab into a folder: all of its files, or none if one cannot be written."""
    sources = {folder / source.name: source for source in sorted(LAB.glob("*.toml"))}
    written: list[Path] = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for target, source in sources.items():
            with target.open("xb") as stream:
                written.append(target)
                stream.write(source.read_bytes())
    except OSError as error:
        for target in written:
            target.unlink()
        exists = isinstance(error, FileExistsError)
        cause = "It is there already" if exists else f"It cannot be written ({error.strerror})"
        file = str(error.filename or folder)
        raise FileError(
            file, f"{cause}, so nothing was written.", "Choose another folder."
        ) from None
    return written
