"""The package's structs and flags against the C compiler's."""

import ctypes
import re
import subprocess
from pathlib import Path

from whosings import _core, _structs

INCLUDE = Path(__file__).parents[2] / "include"
HEADERS = sorted(INCLUDE.glob("whosings/*.h"))
STRUCTS = {name: kind for name, kind in vars(_structs).items() if name.startswith("whosings_")}


def test_every_struct_has_the_compilers_layout(tmp_path):
    claims = [f"WHOSINGS_{flag.name} == {flag.value}" for flag in _core.Wanted]
    for name, kind in STRUCTS.items():
        claims.append(f"sizeof({name}) == {ctypes.sizeof(kind)}")
        for field, field_type in kind._fields_:
            member = f"(({name} *)0)->{field}"
            claims.append(f"offsetof({name}, {field}) == {getattr(kind, field).offset}")
            claims.append(f"sizeof({member}) == {ctypes.sizeof(field_type)}")
            is_double = int(field_type is ctypes.c_double)
            claims.append(f"_Generic({member}, double: 1, default: 0) == {is_double}")
    lines = [f"#include <whosings/{header.name}>" for header in HEADERS]
    source = tmp_path / "layouts.c"
    source.write_text("\n".join(lines + [f"static_assert({claim});" for claim in claims]))
    subprocess.run(["cc", "-std=c23", "-fsyntax-only", "-I", INCLUDE, source], check=True)


def test_no_field_is_left_out():
    """A field in a struct's padding would change no size or offset."""
    text = re.sub(r"/\*.*?\*/", "", "".join(map(Path.read_text, HEADERS)), flags=re.DOTALL)
    bodies = {name: body for body, name in re.findall(r"struct \{([^}]*)\} (\w+);", text)}
    for name, kind in STRUCTS.items():
        declarations = re.sub(r"\)\([^)]*\)", ")", bodies[name])
        assert len(re.findall("[;,]", declarations)) == len(kind._fields_), name
