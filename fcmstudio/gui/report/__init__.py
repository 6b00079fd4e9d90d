"""Reports: the workspaces' own charts and tables, set as a web page or as PDF pages.

``formats.report.write_report`` runs this package as a process.
"""
