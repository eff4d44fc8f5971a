"""The `pdf` format. Sections become boxes, boxes are placed on pages, and ReportLab draws the pages."""
