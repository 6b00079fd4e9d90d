from fcmstudio.gui.widgets import tool_button


def test_a_button_with_no_room_for_its_icon_paints_without_warnings(window, qtlog):
    button = tool_button("plus", "Add", print)
    assert not button.icon().pixmap(18).isNull()
    button.resize(30, 5)
    button.grab()
    assert not [each.message for each in qtlog.records if "QPainter" in each.message]
