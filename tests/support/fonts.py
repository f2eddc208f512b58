"""The fonts that a browser may use, whatever else is installed."""

from pathlib import Path

from tests.support.services import Missing

FOLDER = Path("/usr/share/fonts")
COMMON = {
    "fonts-dejavu-core": [
        f"DejaVu{face}{weight}.ttf"
        for face in ("Sans", "SansMono", "Serif")
        for weight in ("", "-Bold")
    ],
    "fonts-ipafont-gothic": ["ipag.ttf", "ipagp.ttf"],
}
"""By Debian's package."""
WIDE, ANDROID = "DejaVu Sans", "Roboto"
PACKAGES = {
    WIDE: COMMON,
    ANDROID: COMMON
    | {
        "fonts-roboto-unhinted": [f"Roboto-{w}.ttf" for w in ("Regular", "Medium", "Bold", "Black")]
    },
}
IS_THE_SYSTEM_FONT = """
    const pen = document.createElement("canvas").getContext("2d");
    const width = (font) => ((pen.font = `16px ${font}`), pen.measureText("Threefall 48").width);
    return width('system-ui, Roboto, sans-serif') === width(`"${arguments[0]}", monospace`);
"""
"""The body of a JavaScript function that takes a family."""


def variables(family, folder):
    """The environment of a browser whose system font is that family. Raises Missing."""
    files = [_find(name, package) for package, names in PACKAGES[family].items() for name in names]
    generics = dict.fromkeys(("system-ui", "sans-serif", "sans"), family)
    generics |= {"serif": "DejaVu Serif", "monospace": "DejaVu Sans Mono"}
    aliases = (
        f"<alias binding='same'><family>{generic}</family>"
        f"<prefer><family>{name}</family></prefer></alias>"
        for generic, name in generics.items()
    )
    (configuration := folder / "fonts.conf").write_text(
        f"""<fontconfig>
        <dir>{FOLDER}</dir><cachedir>{folder}/font-cache</cachedir>
        <selectfont>
            <rejectfont><glob>*.*</glob></rejectfont>
            <acceptfont>{"".join(f"<glob>{file}</glob>" for file in files)}</acceptfont>
        </selectfont>
        {"".join(aliases)}
        </fontconfig>"""
    )
    return {"FONTCONFIG_FILE": str(configuration)}


def _find(name, package):
    if not (found := next(FOLDER.rglob(name), None)):
        raise Missing(f"This test needs the fonts of Debian's package {package}.")
    return found
