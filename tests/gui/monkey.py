"""Seeded random use of whatever the window shows."""

import random
from collections import Counter, deque

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from .driving import CTRL, LEFT, NO_KEYS

Key = Qt.Key
# These put another project in this one's place, and with it an empty undo history.
LEAVING = ("new_project", "open", "close_project", "quit", "example", "start_")
TEXTS = [
    *["", " ", "0", "1", "-1", "0.5", "-0,25", "3", "12", "1e9", "nan", "positive", "none"],
    *["=1+1", "A<b>&amp;", "Rain", "x" * 90],
]
PASTES = ["0.5\t-1\n\t0.2\n", "\tA\tB\nA\t0\t1\nB\t-0.5\t0\n", "a,b\n1,2\n3,5\n", '"', "positive"]
KEYS = [
    *[Key.Key_Delete, Key.Key_Return, Key.Key_Escape, Key.Key_Tab, Key.Key_Space, Key.Key_F2],
    *[Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Right, Key.Key_3, Key.Key_Minus],
]
WEIGHTS = {
    QGraphicsView: 8,
    QAbstractItemView: 6,
    QTabBar: 4,
    QComboBox: 2,
    QLineEdit: 1.5,
    QAbstractSlider: 1,
    QAbstractButton: 1,
    QPlainTextEdit: 0.5,
}


def leaves(part):
    return part.objectName().startswith(LEAVING)


class Monkey:
    def __init__(self, window, seed):
        self.window, self.random = window, random.Random(seed)
        self.trail = deque(maxlen=12)
        self.counts = Counter()
        self._acting = False
        # A question blocks inside the action that raised it, so it is answered from a timer.
        self._answerer = QTimer(interval=10)
        self._answerer.timeout.connect(self._answer)
        self._answerer.start()

    def stop(self):
        self._answerer.stop()

    def act(self):
        self._acting = True
        popup, modal = QApplication.activePopupWidget(), QApplication.activeModalWidget()
        if popup:
            self._use_popup(popup)
        elif not modal and self.random.random() < 0.14:
            self._command()
        else:
            self._use(modal or self._top_level())
        self._acting = False
        QApplication.processEvents()

    def _note(self, kind, detail):
        self.counts[kind] += 1
        self.trail.append(f"{kind}: {detail}")

    def _answer(self):
        modal = QApplication.activeModalWidget()
        if self._acting and modal and modal.objectName() != "progress_dialog":
            for field in modal.findChildren(QLineEdit):
                field.setText(self.random.choice(TEXTS))
            buttons = [each for each in modal.findChildren(QAbstractButton) if each.isVisible()]
            if buttons and self.random.random() < 0.9:
                self.random.choice(buttons).click()
            else:
                modal.close()

    def _top_level(self):
        others = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        return self.random.choice(others) if others and self.random.random() < 0.8 else self.window

    def _command(self):
        actions = self.window.studio.actions
        names = [name for name, each in actions.items() if each.isEnabled() and not leaves(each)]
        often = [name for name in names if name.startswith(("workspace", "undo", "redo"))]
        name = self.random.choice(often if self.random.random() < 0.35 else names)
        self._note("command", name)
        actions[name].trigger()

    def _use_popup(self, popup):
        if isinstance(popup, QMenu):
            usable = [a for a in popup.actions() if a.isEnabled() and a.text() and not leaves(a)]
            if usable:
                action = self.random.choice(usable)
                self._note("menu", action.text())
                QTest.mouseClick(popup, LEFT, NO_KEYS, popup.actionGeometry(action).center())
                return
        popup.close()

    def _use(self, top):
        top.activateWindow()
        choices = [
            (widget, weight)
            for widget in top.findChildren(QWidget)
            if widget.isVisible() and widget.isEnabled() and widget.window() is top
            for weight in [next((w for kind, w in WEIGHTS.items() if isinstance(widget, kind)), 0)]
            if weight
            and not isinstance(widget, QHeaderView)
            and not widget.objectName().startswith("qt_dockwidget")
            and not leaves(widget)
            and not (hasattr(widget, "defaultAction") and leaves(widget.defaultAction() or widget))
        ]
        if not choices or (top is not self.window and self.random.random() < 0.02):
            self._note("close", top.objectName())
            if top is not self.window:
                top.close()
            return
        primary = [widget for widget, _ in choices if widget.property("primary")]
        (widget,) = self.random.choices(*zip(*choices, strict=True))
        if primary and self.random.random() < (0.05 if top is self.window else 0.25):
            widget = self.random.choice(primary)  # or no wizard would reach its last page
        self._note(type(widget).__name__, widget.objectName() or widget.accessibleName())
        self._handle(widget)

    def _handle(self, widget):
        if isinstance(widget, QAbstractButton):
            if getattr(widget, "menu", lambda: None)():
                widget.menu().popup(widget.mapToGlobal(QPoint()))  # a click would block
            else:
                QTest.mouseClick(widget, LEFT, NO_KEYS, QPoint(8, widget.height() // 2))
        elif isinstance(widget, QComboBox):
            keys = [Key.Key_Up, Key.Key_Down, Key.Key_Down, Key.Key_Home, Key.Key_End]
            QTest.keyClick(widget, self.random.choice(keys))
        elif isinstance(widget, QLineEdit | QPlainTextEdit):
            self._type(widget)
        elif isinstance(widget, QTabBar):
            tab = widget.tabRect(self.random.randrange(max(widget.count(), 1)))
            QTest.mouseClick(widget, LEFT, NO_KEYS, tab.center())
        elif isinstance(widget, QAbstractSlider):
            self._drag(widget)
        else:
            self._use_view(widget)

    def _use_view(self, view):
        surface, draw = view.viewport(), self.random.random()
        view.setFocus()
        at = self._point(surface)
        if isinstance(view, QAbstractItemView) and (rows := view.model().rowCount()):
            index = view.model().index(self.random.randrange(min(rows, 8)), 0)
            at.setY(view.visualRect(index).center().y())
        if draw < 0.3:
            QTest.mouseClick(surface, LEFT, self.random.choice([NO_KEYS, NO_KEYS, CTRL]), at)
        elif draw < 0.5:
            self._drag(surface)
        elif draw < 0.7:
            QTest.mouseClick(surface, LEFT, NO_KEYS, at)
            if isValid(surface):
                QTest.mouseDClick(surface, LEFT, NO_KEYS, at)
            if isinstance(editor := QApplication.focusWidget(), QLineEdit | QPlainTextEdit):
                self._type(editor)
        elif draw < 0.82:
            QTest.keyClick(view, self.random.choice(KEYS))
        elif draw < 0.88:
            key = self.random.choice([Key.Key_A, Key.Key_C, Key.Key_V])
            if self.random.random() < 0.5:
                QGuiApplication.clipboard().setText(self.random.choice(PASTES))
            QTest.keyClick(view, key, CTRL)
        elif draw < 0.94:
            turn = QPoint(0, self.random.choice([-120, 120]))
            places = QPointF(at), QPointF(surface.mapToGlobal(at)), QPoint(), turn
            held = Qt.MouseButton.NoButton, self.random.choice([NO_KEYS, CTRL])
            event = QWheelEvent(*places, *held, Qt.ScrollPhase.NoScrollPhase, False)
            QApplication.sendEvent(surface, event)
        else:
            reason = QContextMenuEvent.Reason.Mouse
            QApplication.sendEvent(surface, QContextMenuEvent(reason, at, surface.mapToGlobal(at)))

    def _point(self, widget):
        return QPoint(*(self.random.randint(1, max(side, 1)) for side in widget.size().toTuple()))

    def _drag(self, widget):
        QTest.mousePress(widget, LEFT, NO_KEYS, at := self._point(widget))
        for _ in range(2):
            QApplication.processEvents()
            if isValid(widget):
                QTest.mouseMove(widget, at := self._point(widget))
        if isValid(widget):
            QTest.mouseRelease(widget, LEFT, NO_KEYS, at)

    def _type(self, field):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, self.random.choice(TEXTS))
        if isValid(field) and self.random.random() < 0.85:
            QTest.keyClick(field, Key.Key_Return)
