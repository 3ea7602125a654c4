"""Operating any widget as a student without a mouse would."""

from . import checks

_CONTROLS = "select, .noUi-handle, button:not(.mod-active), textarea, input:not([type=file])"
_MOST_CHOICES = 6

# Follows each message from a control until the kernel is done with it, and the page has had the replies.
_LISTEN = """() => {
    if (window.traffic) return;
    const traffic = window.traffic = {sent: 0, waiting: new Set(), errors: []};
    const {kernel} = window.jupyterapp.shell.currentWidget.sessionContext.session;
    kernel.anyMessage.connect((_, {msg, direction}) => {
        if (direction == "send" && msg.header.msg_type == "comm_msg") {
            traffic.sent++;
            traffic.waiting.add(msg.header.msg_id);
        }
    });
    kernel.iopubMessage.connect((_, {header, parent_header, content}) => {
        if (content.execution_state == "idle") traffic.waiting.delete(parent_header.msg_id);
        if (header.msg_type == "error") traffic.errors.push(`${content.ename}: ${content.evalue}`);
        if (content.name == "stderr") traffic.errors.push(content.text);
    });
}"""

_DESCRIBE = """control => ({
    kind: control.matches(".noUi-handle") ? "slider" : control.type,
    name: control.closest(".widget-inline-hbox")?.querySelector("label")?.textContent || control.textContent,
    usable: control.checkVisibility() && !control.closest(":disabled, [disabled]"),
    reachable: control.tabIndex >= 0,
    choice: control.selectedIndex,
    choices: control.options?.length,
    atTop: +control.ariaValueNow == +control.ariaValueMax,
})"""


def _moves(control):
    """Runs of keys, each of which gives the control another value."""
    if control["kind"] == "slider":
        return [["ArrowLeft"], ["End"], ["Home"]] if control["atTop"] else [["ArrowRight"], ["Home"], ["End"]]
    if control["kind"] == "select-one":
        # On a closed list, JupyterLab takes an arrow to mean the next cell.
        others = [choice for choice in range(control["choices"]) if choice != control["choice"]]
        return [["Space", "Home", *["ArrowDown"] * choice, "Enter"] for choice in others[:_MOST_CHOICES]]
    if control["kind"] in ("text", "textarea"):
        return [["End", "1", "Enter", "Tab"]]
    return [["ArrowUp", "Tab"]] if control["kind"] == "number" else [["Space"]]


def view_of(panel):
    """MathJax numbers its elements as it goes, so two drawings of one state differ in their HTML."""
    return panel.evaluate("""panel => [...panel.querySelectorAll(".dtnotes-view")]
        .flatMap(view => [view.textContent, ...[...view.querySelectorAll("img")].map(image => image.src)])""")


def press(notebook, control, keys):
    page = notebook.page
    page.evaluate(_LISTEN)
    sent = page.evaluate("traffic.sent")
    control.focus()
    for key in keys:
        page.keyboard.press(key)
    page.wait_for_function("sent => traffic.sent > sent && !traffic.waiting.size", arg=sent)
    notebook.wait_until_drawn()


def operate(notebook, panel):
    """Work every control in turn, and list what is wrong with any of them or with a state on the way."""
    found, operated, controls = [], 0, panel.locator(_CONTROLS)
    position = -1
    while (position := position + 1) < controls.count():
        control = controls.nth(position).element_handle()
        about = control.evaluate(_DESCRIBE)
        if not about["usable"] or not (moves := _moves(about)):
            continue
        operated, before = operated + 1, view_of(panel)
        for keys in moves:
            press(notebook, control, keys)
            if view_of(panel) != before:
                break
        else:
            # What is typed may wait for a button.
            if about["kind"] not in ("text", "textarea"):
                found.append(f"{about['name']}: the view did not change")
        if not about["reachable"]:
            found.append(f"{about['name']}: Tab skips it")
        faults = [*checks.faults(panel).items(), *notebook.page.evaluate("traffic.errors.splice(0)")]
        found += [f"{about['name']}: {fault}" for fault in faults]
        if about["kind"] == "checkbox":
            press(notebook, control, ["Space"])  # since it may have switched other controls off
    return found if operated else ["There is no control to operate."]
