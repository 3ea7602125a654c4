"""What a reader would stumble on in a page. Each check takes a locator, and lists the faults inside it."""

from tools.jupyter_lab import RAW_TEX


def errors(root):
    """Tracebacks, warnings, and widgets that did not load."""
    return root.evaluate("""root => [
        ...root.querySelectorAll("[data-mime-type='application/vnd.jupyter.stderr']"),
        ...root.querySelectorAll(".output.stderr, .output.traceback, .jupyter-widgets-error-widget"),
        ...[...root.querySelectorAll(".jp-OutputArea-output")]
            .filter(output => output.textContent.startsWith("Error displaying widget")),
    ].map(output => output.textContent)""")


def broken_maths(root):
    """MathJax draws a command that it does not know in red, and does not call that an error."""
    return root.evaluate("""root => [...root.querySelectorAll("mjx-container, math")]
        .filter(formula => formula.querySelector(
            "mjx-merror, merror, [data-mjx-error], [mathcolor=red], [fill=red], [style*='color: red']"))
        .map(formula => formula.textContent)""") + root.evaluate(RAW_TEX)


def stray_markdown(root):
    """Asterisks beside Chinese punctuation make nothing bold, and stay in the text."""
    return root.evaluate(r"""root => [...root.querySelectorAll("p, li, td, summary")]
        .flatMap(element => [...element.childNodes])
        .filter(node => node.nodeType == Node.TEXT_NODE && /\*\*|```/.test(node.data))
        .map(node => node.data)""")


def too_wide(root):
    """Formulas, tables and pictures that are cut off, or that have to be scrolled sideways."""
    return root.evaluate("""root =>
        [...root.querySelectorAll("mjx-math, mjx-container > svg, math, table, img")]
        .filter(item => item.checkVisibility() && !item.closest("mjx-assistive-mml, .cm-editor"))
        .filter(item => {
            const {left, right} = item.getBoundingClientRect();
            for (let outer = item.parentElement; outer; outer = outer.parentElement) {
                const box = outer.getBoundingClientRect();
                const confines = outer == root || getComputedStyle(outer).overflowX != "visible";
                if (confines && (right > box.right + 2 || left < box.left - 2)) return true;
            }
            return item.scrollWidth > item.clientWidth + 2 && getComputedStyle(item).overflowX != "visible";
        })
        .map(item => item.alt || (item.closest("mjx-container") ?? item).textContent.slice(0, 200))""")


def without_alt_text(root):
    return root.evaluate("""root => [...root.querySelectorAll("img:not(.cm-widgetBuffer)")]
        .filter(image => !image.alt.trim() || !image.naturalWidth)
        .map(image => (image.closest(".jp-Cell") ?? image.parentElement).textContent.slice(0, 200))""")


def faint(root):
    """Text under WCAG's contrast of 4.5, and pictures that let the page's colour through."""
    return root.evaluate("""root => {
        const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
        const luminance = layers => {
            for (const colour of ["white", ...layers]) { pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1); }
            const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(c => c / 255)
                .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
            return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
        };
        const behind = item =>
            item ? [...behind(item.parentElement), getComputedStyle(item).backgroundColor] : [];
        const contrast = item => {
            const paper = luminance(behind(item));
            const ink = luminance([...behind(item), getComputedStyle(item).color]);
            return Math.max(paper / ink, ink / paper);
        };
        const isClear = image => {
            pen.clearRect(0, 0, 1, 1);
            pen.drawImage(image, 0, 0, 1, 1);
            return pen.getImageData(0, 0, 1, 1).data[3] < 200 && luminance(behind(image)) < 0.5;
        };
        const hasText = item => item.matches("mjx-container, math, select, input[type=text]")
            || [...item.childNodes].some(node => node.nodeType == Node.TEXT_NODE && node.data.trim());
        // These are in the theme's own colours.
        const themes = `a, pre, code, :disabled, .cm-editor,
            .jp-InputPrompt, .jp-OutputPrompt, .jp-Toolbar, .jp-Notebook-footer`;
        const shown = [...root.querySelectorAll("*")]
            .filter(item => item.checkVisibility() && !item.closest(themes));
        return [
            ...shown.filter(item => hasText(item) && contrast(item) < 4.5).map(item => item.textContent),
            ...shown.filter(item => item.matches("img[src^='data:']") && isClear(item)).map(item => item.alt),
        ];
    }""")


def doubled_stills(root):
    """What shows under a live widget, in the same cell."""
    return root.evaluate("""root => [...root.querySelectorAll(".jp-OutputArea-child:has(.dtnotes-panel) ~ *")]
        .filter(output => !output.querySelector(".dtnotes-panel"))
        .flatMap(output => [...output.querySelectorAll("img, p, table, pre")])
        .filter(item => item.checkVisibility()).map(item => item.alt ?? item.textContent)""")


CHECKS = [errors, broken_maths, stray_markdown, too_wide, without_alt_text, faint, doubled_stills]


def faults(root):
    return {check.__name__: found for check in CHECKS if (found := check(root))}


def missing_outputs(notebook, stored):
    """The cells that do not show just the pictures that the file holds for them, or leave an output blank."""
    shown = notebook.cells.evaluate_all("""cells => cells.map(cell => ({
        pictures: [...cell.querySelectorAll(".jp-RenderedImage img")]
            .filter(image => image.offsetHeight).length,
        outputs: [...cell.querySelectorAll(".jp-OutputArea-output")]
            .filter(output => output.offsetHeight && !output.matches(".jupyter-widgets")).length,
    }))""")
    return [
        cell.source
        for cell, counts in zip(stored.cells, shown, strict=True)
        for outputs in [cell.get("outputs", [])]
        if counts
        != {"pictures": sum("image/png" in each.get("data", {}) for each in outputs), "outputs": len(outputs)}
    ]
