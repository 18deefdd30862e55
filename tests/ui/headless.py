"""Steps that tests with no browser share."""


def press(app, label):
    """Press the last button with this label, which is the dialog's if one is open."""
    [button for button in app.button if button.label == label][-1].click().run()
    assert not app.exception
    return app


def shown(app):
    assert not app.exception
    return "\n".join(html.proto.body for html in app.get("html"))
