"""The baseline of the canvas: stock Qt items with 3 px antialiased curves and labels."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsScene, QGraphicsSimpleTextItem, QGraphicsView

from fcmstudio.engine.maps.layout import card_sizes


class StockCanvas(QGraphicsView):
    def __init__(self, cognitive_map, like):
        """The same map, size and zoom as the view ``like``."""
        super().__init__()
        scene = QGraphicsScene(-1e6, -1e6, 2e6, 2e6, self)
        self.setScene(scene)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.cards, self.curves, self.labels = {}, {}, []
        sizes = card_sizes(cognitive_map).tolist()
        for concept, (width, height) in zip(cognitive_map.concepts, sizes, strict=True):
            card = scene.addRect(-width / 2, -height / 2, width, height, QPen(), QColor("#eee"))
            card.setPos(concept.x, concept.y)
            card.setZValue(1)
            self.labels.append(QGraphicsSimpleTextItem(concept.name, card))
            self.labels[-1].setPos(-width / 2 + 8, -8)
            self.cards[concept.id] = card
        for link in cognitive_map.links:
            pen = QPen(QColor("blue" if link.weight > 0 else "red"), 3)
            pen.setCosmetic(True)
            self.curves[link.key] = scene.addPath(self._curve(link.key), pen)
        self.resize(like.size())
        self.setTransform(like.transform())
        self.show()
        self.centerOn(*like.on_map(like.middle))

    def _curve(self, key):
        start, end = (self.cards[each].pos() for each in key)
        path, along = QPainterPath(start), end - start
        path.quadTo((start + end) / 2 + QPointF(along.y(), -along.x()) * 0.11, end)
        return path

    def pan(self, pixels):
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - pixels)

    def zoom(self, factor):
        self.scale(factor, factor)

    def drag(self, concept_id, keys, pixels):
        self.cards[concept_id].moveBy(pixels / self.transform().m11(), 0)
        for key in keys:
            self.curves[key].setPath(self._curve(key))
