"""The one table reader: CSV, TSV, XLSX, XLS, ODS, HTML tables and pasted text.

``read_sheets`` gives grids of cells, for maps and surveys. ``read_table`` gives typed columns.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
