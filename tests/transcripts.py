"""A demo as text, for nbval to compare."""

from snake_lessons.snake.grids import grid_text


def transcript(demo) -> str:
    lines = [demo.title]
    for slide in demo.slides:
        code = slide.code or demo.code
        lines += ["", slide.words, *(f"> {code[line].strip()}" for line in slide.lit)]
        for panel in slide.panels:
            lines += [f"{panel.caption} {panel.marks or ''}".strip(), grid_text(panel.grid)]
    for lane in demo.race["lanes"] if demo.race else []:
        lines.append(f"{lane['name']}: {lane['ending']} after {len(lane['moves'])} moves")
    return "\n".join(lines)
